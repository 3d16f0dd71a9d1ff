"""Tests each platform from a synthetic download and sheet to its import files, with a stub runner."""

import csv
import io
import re
import zipfile

import pytest

from autograder.tests.gradebook_support import (  # noqa: F401
    graded,
    make_module,
    read_outcomes,
    read_rows,
    run_report,
    run_unconfined,
)
from autograder.tests.intake.test_intake import collect_by_student, create_zip, write_files

pytestmark = pytest.mark.usefixtures("graded")
(CORRECT,), (WRONG,) = make_module().values(), make_module("wrong 5.1").values()
POLICY = ["--deadline", "2020-01-15", "--timezone", "UTC", "--late-penalty", "10%"]


@pytest.fixture
def run_zip(tmp_path):
    def run_download(files, sheet=None, *options):
        write_files(tmp_path, {"download.zip": create_zip(files), "sheet.csv": sheet or ""})
        roster = ["--roster", tmp_path / "sheet.csv"] if sheet else []
        assert (
            run_unconfined(
                tmp_path / "download.zip", "--out", tmp_path / "out", "--parts", 5, *roster, *options
            )
            == 0
        )
        return tmp_path / "out"

    return run_download


def read_upload_lines(directory):
    return (directory / "upload.csv").read_text(encoding="utf-8").splitlines()


def read_feedback(directory):
    with zipfile.ZipFile(directory / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def read_report(directory, prefix, extension):
    (path,) = directory.glob(f"reports/{prefix}*.{extension}")
    return path.read_text(encoding="utf-8")


def test_canvas(run_zip, capsys):
    files = {"mon_1_101_9001_a.py": CORRECT, "tue_1_LATE_102_9002_a.py": WRONG, "poecy_103_text.html": ""}
    files |= {"doedi_104_9003_20270115_a.py": WRONG, "doedi_104_9004_report.pdf": "", "ed/a.py": CORRECT}
    sheet = "LastName,FirstName,ID,Section,Quiz (7),Clustering (77)\nPoints Possible,,,,1,5\n"
    sheet += "Lee,Ann,101,A,1,\nRoe,Bo,102,A,1,\nPoe,Cy,103,A,0,\n-Doe,Di,104,A,,2\n"
    directory = run_zip(files, sheet, "--column", "77")
    assert read_upload_lines(directory) == [
        "LastName,FirstName,ID,Section,Clustering (77)",
        *["Points Possible,,,,5", "Lee,Ann,101,A,5", "Roe,Bo,102,A,4", "-Doe,Di,104,A,4"],
    ]
    attachments = {
        tuple(filter(str.isdigit, name.split("_")))[:2]: text
        for name, text in read_feedback(directory).items()
    }
    owners = {("101", "9001"): "mon_1", ("102", "9002"): "tue_1", ("104", "9003"): "doedi"}
    assert attachments == {ids: read_report(directory, label, "txt") for ids, label in owners.items()}
    stdout_lines = capsys.readouterr().out.splitlines()
    assert sorted(line.rpartition(": ")[2] for line in stdout_lines if "Send from" in line) == ["ed", "poecy"]
    assert "Re-Upload Submissions" in stdout_lines[-1]


@pytest.mark.parametrize(
    ("names", "expected_ids"),
    [
        (["mon_1_101_9001_a.py", "tue_1_102_9002_a.py"], {"mon_1": "101", "tue_1": "102"}),
        (["team_1_501_9001_a.py", "team_2_502_9002_a.py"], {"team_1": "501", "team_2": "502"}),
        (["ann_4711_900123_12345678_a.py"], {"ann": "4711"}),
        (["ann_11_900_2027_a.py", "ann_11_901_2027_b.py"], {"ann": "11"}),
    ],
)
def test_number_in_a_group_or_file_name_is_not_a_canvas_id(tmp_path, names, expected_ids):
    submissions = collect_by_student(tmp_path, write_files(tmp_path / "given", dict.fromkeys(names, CORRECT)))
    assert {
        label: submission.people[0].platform_id for label, submission in submissions.items()
    } == expected_ids


def test_a_canvas_column_without_an_id_is_filled(run_zip):
    directory = run_zip(
        {"ann_1_50_a.py": CORRECT}, "Student,ID,Section,Clustering\nAnn,1,A,", "--column", "Clustering"
    )
    assert read_upload_lines(directory) == ["Student,ID,Section,Clustering", "Ann,1,A,5"]


def build_worksheet(*people, omitted_columns=()):
    columns = ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum Grade", "Due date"]
    columns += ["Last modified (submission)", "Last modified (grade)", "Feedback comments"]
    text = io.StringIO()
    writer = csv.DictWriter(
        text, [name for name in columns if name not in omitted_columns], extrasaction="ignore"
    )
    writer.writeheader()
    for number, name, cells in people:
        defaults = [f"Participant {number}", name, "Submitted for grading", "", "", "5.00", ""]
        defaults += ["Saturday, 18 January 2020, 9:00 AM", "-", "- plot missing"]
        writer.writerow(dict(zip(columns, defaults, strict=True)) | cells)
    return text.getvalue()


def build_moodle_files(*uploads):
    return {f"{prefix}_assignsubmission_file/a.py": code for prefix, code in uploads}


TEAMS = [(5, "Ann_Lee", {"Group": "Team A"}), (6, "Bo", {"Group": "Team A"}), (7, "Cy", {"Group": "Team B"})]


def test_moodle_groups(run_zip, capsys):
    directory = run_zip(
        build_moodle_files(("Team A_7", WRONG), ("Team B_8", CORRECT)), build_worksheet(*TEAMS)
    )
    assert read_upload_lines(directory) == [
        "Identifier,Grade,Last modified (grade)",
        *["Participant 5,4,-", "Participant 6,4,-", "Participant 7,5,-"],
    ]
    pages = {"Ann Lee_5": "Team-A", "Bo_6": "Team-A", "Cy_7": "Team-B"}
    assert read_feedback(directory) == {
        f"{prefix}_assignsubmission_file_feedback.html": read_report(directory, team, "html")
        for prefix, team in pages.items()
    }
    assert "Allow updating records" in capsys.readouterr().out.splitlines()[-2]


@pytest.mark.parametrize(
    "sheet", [None, build_worksheet(*TEAMS, omitted_columns=["Group"])], ids=["none", "no groups"]
)
def test_moodle_group_id_is_not_used_as_a_participant_id(run_zip, sheet):
    directory = run_zip(build_moodle_files(("Team A_7", CORRECT)), sheet)
    assert read_feedback(directory) == {}
    if sheet:
        assert read_upload_lines(directory)[1:] == [] and read_outcomes(directory)["Team A"] == (
            "5",
            "flagged",
        )


def test_moodle_up_to_4_0_names_each_member(run_zip):
    directory = run_zip(
        build_moodle_files(("Team A-Ann Lee_5", WRONG), ("Team A-Bo_6", WRONG)), build_worksheet(*TEAMS)
    )
    assert [row["Grade"] for row in read_rows(directory / "upload.csv")] == ["4", "4"]


def test_moodle_statuses(run_zip, capsys):
    extension_status = "Submitted for grading - Extension granted until: Monday, 20 January {}, 11:59 PM"
    cells = {
        "Late": {},
        "Extended": {"Status": extension_status.format(2020)},
        "Overridden": {"Due date": "Friday, 17 January 2020, 11:59 PM"},
        "Running": {"Status": extension_status.format(2999)},
        "Unreadable": {"Status": "Extension granted until: soon"},
        "Draft": {"Status": "Draft (not submitted)", "Last modified (submission)": "1 January 2020, 9:00"},
    }
    people = [(number, name, cells[name]) for number, name in enumerate(cells, 1)]
    directory = run_zip(
        build_moodle_files(*((f"{name}_{n}", CORRECT) for n, name, _ in people)),
        build_worksheet(*people),
        *POLICY,
    )
    assert [read_outcomes(directory)[name] for name in cells] == [
        *[("3.5", "late"), ("5", "graded"), ("4.5", "late")],
        *[("5", "graded"), ("5", "flagged"), ("5", "flagged")],
    ]
    assert {name.split("_")[0] for name in read_feedback(directory)} == cells.keys() - {"Running"}
    assert "Left out while their extension runs: Running (until 2999-01-20" in capsys.readouterr().out


def test_anonymous_moodle_worksheet(run_zip):
    sheet = build_worksheet((4, "", {}), (5, "", {}), omitted_columns=["Full name"])
    assert read_outcomes(run_zip(build_moodle_files(("Participant_4", CORRECT)), sheet)) == {
        "Participant": ("5", "graded"),
        "Participant 5": ("", "no submission"),
    }


def test_translated_moodle_worksheet_with_groups(run_zip, capsys):
    sheet = "Identifiant;Nom complet;Statut;Groupe;Note;Max;Modifié (travail);Modifié (note);Avis\n"
    sheet += "Participant7;Ann Lee;Remis;B;;5,00;samedi 18 janvier 2020, 09:00;-;bien\n"
    sheet += "Participant8;Bo Roe;Remis;A;;5,00;samedi 18 janvier 2020, 09:00;-;\n"
    table = read_rows(run_zip(build_moodle_files(("A_7", CORRECT)), sheet, "--column", "Note") / "upload.csv")
    assert [(row["Identifiant"], row["Note"]) for row in table] == [("Participant8", "5")]
    assert list(table[0]) == ["Identifiant", "Note", "Modifié (travail)", "Modifié (note)"]
    assert "times, extensions and drafts were not read" in capsys.readouterr().out
    directory = run_zip(build_moodle_files(("A_7", CORRECT)), sheet, *POLICY)
    assert (
        read_outcomes(directory)["A"] == ("5", "flagged")
        and "not in English" in (directory / "index.html").read_text()
    )


BLACKBOARD = {
    "HW_4_a_lee_attempt_2020-01-14-10-00-00_som_tutorial.py": WRONG,
    "HW_4_a_lee_attempt_2020-01-16-10-00-00_som_tutorial.py": CORRECT,
    "HW_4_a_lee_attempt_2020-01-16-10-00-00_notes.pdf": "",
    "HW_4_a_lee_attempt_2020-01-16-10-00-00.txt": "Name: Ann Lee (a_lee)\nAssignment: HW_4",
    "HW_4_broe_Versuch_2020-01-15-23-59-30_work.zip": create_zip({"a.py": WRONG}),
}


def test_blackboard(run_zip):
    heading = "HW 4 [Total Pts: 10 Score] |812"
    sheet = f"Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 10 Score] |3\t{heading}\n"
    sheet += "Lee\tAnn\ta_lee\t0\tNeeds Grading\nRoe\tBo\tbroe\t0\t\nLee\tCy\tlee\t0\t\n"
    directory = run_zip(BLACKBOARD, sheet.encode("utf-16"), "--scale", *POLICY)
    assert read_upload_lines(directory) == [f"Username,{heading}", "a_lee,9", "broe,8"]
    files = read_feedback(directory)
    reports = {
        row["name"]: files[row["file"]] for row in csv.DictReader(files["recipients.csv"].splitlines())
    }
    assert reports == {
        "Ann Lee": read_report(directory, "a_lee", "html"),
        "Bo Roe": read_report(directory, "broe", "html"),
    }


@pytest.mark.parametrize("separator", ["/", " - "])
def test_brightspace(run_zip, separator):
    attempts = {"Ann Lee - Jan 15, 2020 1000 AM": WRONG, "Ann Lee - Jan 15, 2020 905 PM": CORRECT}
    files = {f"31-77 - {prefix}{separator}a.py": code for prefix, code in attempts.items()} | {
        "index.html": ""
    }
    files[f"32-77 - Bo Roe-Poe - Jan 16, 2020 1205 AM{separator}som - Copy.py"] = CORRECT
    heading = "HW Points Grade <Numeric MaxPoints:5 Weight:10>"
    sheet = f"OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade,{heading},End-of-Line Indicator\n"
    sheet += "#32,#alee,Lee,Ann,1,,#\n#009,#broe,Roe-Poe,Bo,2,,#\n"
    directory = run_zip(files, sheet, "--column", "HW", *POLICY)
    assert read_upload_lines(directory) == [
        f"OrgDefinedId,Username,{heading},End-of-Line Indicator",
        *["#32,#alee,5,#", "#009,#broe,4.5,#"],
    ]
    assert [name[:5] for name in read_feedback(directory)] == ["31-77", "32-77", "recip"]


def test_attempts_in_an_unknown_order_are_flagged(run_zip):
    directory = run_zip({f"31-77 - Ann - {day} Okt 2020 1000/a.py": CORRECT for day in (1, 2)})
    assert list(read_outcomes(directory).values()) == [("5", "flagged")] * 2


def test_ilias(run_zip):
    files = {"Lee_Ann_alee_12/a.py": CORRECT, "van_Roe_Bo_b_roe_13/Late Submission - a.py": WRONG}
    files |= {
        "Team 3/Poe_Cy_cp_14/a.py": WRONG,
        "Team 3/Doe_Di_dd_15/b.pdf": "",
        "Fox_Ed_ef_16/Tard - a.py": CORRECT,
    }
    sheet = "Name,Login\nA. Lee,alee\nBo van Roe,b_roe\nCy Poe,\nDi Doe,\nEd Fox,\nFlo Roe,roe"
    directory = run_zip({f"Week 4/Abgaben/{name}": code for name, code in files.items()}, sheet)
    assert [row["Grade"] for row in read_rows(directory / "upload.csv")] == ["5", "4", "4", "4", "5", ""]
    assert [status for _, status in read_outcomes(directory).values()][:4] == [
        "flagged",
        "graded",
        "flagged",
        "late",
    ]
    pages = {
        re.fullmatch(r"[^/]+/[^/]+_(\d+)/[^/]+", name)[1]: text
        for name, text in read_feedback(directory).items()
    }
    owners = {"12": "Lee", "13": "van", "14": "Team", "15": "Team", "16": "Fox"}
    assert pages == {user: read_report(directory, label, "html") for user, label in owners.items()}


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("leeann_11_900_a.py", "roebo_12_901_a.py"),
        ("leeann_11_900_work.zip", "roebo_12_901_a.py"),
        ("Ann_7_assignsubmission_file/a.py", "Bo_8_assignsubmission_file/a.py"),
        ("HW_a_lee_attempt_2020-01-14-10-00-00_a.py", "HW_bo_attempt_2020-01-14-10-00-00_a.py"),
        ("31-77 - Ann - Jan 15, 2020 1000 AM/a.py", "32-77 - Bo - Jan 15, 2020 1000 AM/a.py"),
    ],
)
def test_single_file_has_the_same_identity_as_in_a_full_download(tmp_path, name, other):
    content = create_zip({"a.py": CORRECT}) if name.endswith(".zip") else CORRECT
    known = list(
        collect_by_student(
            tmp_path, write_files(tmp_path / "class", {name: content, other: CORRECT})
        ).values()
    )
    late = write_files(tmp_path / "late", {name: content})
    for source in late, late / name, late / name.partition("/")[0]:
        (submission,) = collect_by_student(tmp_path, source, known=known).values()
        assert (submission.identity, submission.digest) == (known[0].identity, known[0].digest)


def test_roster_distinguishes_a_student_directory_from_a_class_of_one(tmp_path):
    write_files(
        tmp_path, {"ann_lee/mine/a.py": CORRECT, "late/bo_roe/a.py": WRONG, "r.csv": "Name\nAnn Lee\nBo Roe"}
    )
    for source in "ann_lee", "late":
        run_unconfined(
            tmp_path / source, "--out", tmp_path / "out", "--parts", 5, "--roster", tmp_path / "r.csv"
        )
    assert read_outcomes(tmp_path / "out") == {"ann_lee": ("5", "graded"), "bo_roe": ("4", "graded")}


def test_an_older_upload_does_not_replace_a_newer_one(run_zip):
    run_zip({"ann_11_901_a.py": CORRECT})
    assert read_outcomes(run_zip({"ann_11_900_a.py": WRONG})) == {"ann": ("5", "graded")}


def test_plain_download_lists_recipients_and_an_extension_withholds_feedback(run_zip):
    directory = run_zip({"=ann/a.py": CORRECT, "bo/a.py": WRONG})
    (directory / "extensions.csv").write_text("student,deadline\nbo,2999-01-01")
    run_report(directory, *POLICY)
    files = read_feedback(directory)
    (line,) = csv.DictReader(files.pop("recipients.csv").splitlines())
    assert (line["student"], files) == ("'=ann", {line["file"]: read_report(directory, "ann", "html")})


MOODLE_HEADER = "Identifier,Full name,Group,Grade,{},Grade can be changed,Last modified (grade)\n"
ALL_WRONG = make_module("wrong 5.1 wrong 5.2 wrong 5.3 wrong 5.4 wrong 5.5")["som_tutorial.py"]


def test_moodles_locked_rows_zeros_and_grades_out_of_range_are_not_counted_as_filled_in(run_zip, capsys):
    people = [("Ann", WRONG, "Yes"), ("Bo", WRONG, "No"), ("Cy", ALL_WRONG, "Yes"), ("Di", CORRECT, "Yes")]
    sheet = MOODLE_HEADER.format("Maximum Grade")
    sheet += "".join(
        f"Participant {n},{name},,,4,{can_change},-\n" for n, (name, _, can_change) in enumerate(people, 1)
    )
    directory = run_zip(
        build_moodle_files(*((f"{name}_{n}", code) for n, (name, code, _) in enumerate(people, 1))),
        sheet,
        "--no-scale",
    )
    assert read_upload_lines(directory)[1:] == ["Participant 1,4,-", "Participant 3,0,-"]
    summary = capsys.readouterr().out
    assert "1 of 4 rows filled in" in summary
    assert all(text in summary for text in ["locked their grade: Bo.", "no change: Cy.", "maximum of 4: Di."])


def test_moodle_scale_rejects_numeric_grades(run_zip, capsys):
    sheet = MOODLE_HEADER.format("Scale") + 'Participant 1,Ann,,,"Fail\nPass",Yes,-'
    directory = run_zip(build_moodle_files(("Ann_1", CORRECT)), sheet)
    assert read_upload_lines(directory)[1:] == [] and len(read_feedback(directory)) == 1
    assert "0 of 1 rows filled in" in (summary := capsys.readouterr().out) and "on a scale" in summary


def test_moodles_default_group(run_zip):
    sheet = build_worksheet(*TEAMS[:2], (7, "Cy", {"Group": "Default group"}))
    directory = run_zip(build_moodle_files(("Team A_7", WRONG), ("Default group", CORRECT)), sheet)
    assert [row["Grade"] for row in read_rows(directory / "upload.csv")] == ["4", "4", "5"]
    assert read_outcomes(directory)["Default group"] == ("5", "flagged")


def test_canvas_omits_grades_of_unassigned_or_anonymous_work(run_zip, capsys):
    files = {"ann_1_51_a.py": CORRECT, "bo_2_52_a.py": CORRECT, "anon_3_53_a.py": CORRECT}
    directory = run_zip(files, "Student,ID,Section,HW (7)\nAnn,1,A,\nBo,2,A,N/A\nCy,3,A,")
    assert read_upload_lines(directory)[1:] == ["Ann,1,A,5"]
    summary = capsys.readouterr().out
    assert all(text in summary for text in ["1 of 3 rows", "(N/A): Bo.", "no grade for anonymous work"])


def test_canvas_uuid_resubmission_suffix_is_removed(run_zip):
    uuid = "0b9f6a52-3c1d-4e7a-9d20-5a6b7c8d9e0f"
    files = {f"ann_1_52_som_tutorial-{uuid}.py": f"import util\n{WRONG}", f"ann_1_53_util-{uuid}.py": ""}
    directory = run_zip(files | {"ann_1_51_som_tutorial-7.py": CORRECT})
    assert read_outcomes(directory) == {"ann": ("4", "graded")} and (directory / "work/ann/util.py").exists()


def test_brightspaces_names_with_underscores(run_zip):
    files = {
        f"31-77 - A01_Ann Lee_Jan 15, 2020 {time}_my_work.py": code
        for time, code in [("926 PM", WRONG), ("1026 PM", CORRECT)]
    }
    files["32-77 - A02_Ann Lee_Jan 16, 2020 1205 AM_a.py"] = CORRECT
    sheet = "OrgDefinedId,Last Name,First Name,HW Points Grade,End-of-Line Indicator\n"
    sheet += "#A01,Lee,Ann,,#\n#A02,Lee,Ann,,#"
    assert read_upload_lines(run_zip(files, sheet, *POLICY))[1:] == ["#A01,5,#", "#A02,4.5,#"]


def test_ilias_teams_second_files_and_replaced_letters(run_zip):
    files = {"Nowak___ukasz_ln3_103/a.py": CORRECT, "Nowak___ukasz_ln3_103/a (2).py": WRONG}
    files |= {"__ahin_Ay__e_as_104/a.py": CORRECT, "Team 3/Poe_Cy_cp_14/a.py": WRONG}
    sheet = "Name,Login,Group\nŁukasz Nowak,ln3,\nAyşe Şahin,,\nCy Poe,cp,Team 3\nDi Doe,dd,Team 3"
    directory = run_zip(files, sheet)
    assert [row["Grade"] for row in read_rows(directory / "upload.csv")] == ["4", "5", "4", "4"]
    assert {status for _, status in read_outcomes(directory).values()} == {"graded"}


def test_late_ilias_file_does_not_invalidate_the_earlier_one(run_zip):
    directory = run_zip(
        {
            "Lee_Ann_al_1/a.py": WRONG,
            "Lee_Ann_al_1/Late Submission - a.py": CORRECT,
            "Roe_Bo_br_2/a.py": CORRECT,
        }
    )
    (directory / "extensions.csv").write_text("student,submitted\nal,2020-01-25 10:00")
    assert run_unconfined("--out", directory, *POLICY, "--late-limit", 2) == 0
    assert read_outcomes(directory)["Lee_Ann_al_1"] == ("4", "flagged")
