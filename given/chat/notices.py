"""Detects WhatsApp's notices, including those that have the form "Name: text" like a message."""

import re
from collections import Counter

from given.chat.stamps import Entry

# Placeholders that iOS writes for content that a user sent, such as "image omitted".
_USER_PLACEHOLDER = re.compile(
    r"(?i)<|.{0,40}https?://|.{0,20}:\n|.{0,40}(omitted|omitid|omess|weggelassen|weggelaten|absente|ocultad)"
    r"|(?=.{0,30}(mess|mensa|nachricht|bericht|сообщени)).{0,40}"
    r"(deleted|elimin|apag|gelöscht|supprimé|verwijderd|удал)"
)
_VERB = re.compile(
    r"(?<!^)\b(added|changed|created|removed|pinned|joined|turned|updated|añadió|añadiste|agregó"
    r"|cambió|cambiaste|creó|fijó|adicionou|mudou|alterou|criou"
    r"|hinzugefügt|geändert|erstellt|hat d\w\w|ajoutée?|modifié|changé|créé"
    r"|aggiunto|cambiato|modificato|creato|heeft|hebt|menambahkan|mengubah|ekledi|değiştirdi|dodał\w?|zmienił\w?"
    r"|добавила?|изменила?|создала?)\b.|(ekledi|hinzugefügt|geändert)$|添加到|加入了|更改[为為]|しました|습니다"
)
_OBJECT = re.compile(
    r"(?i)\b(gr(ou|u|oe)[pb]|comm?un|topluluk|komunitas|społeczno|групп|сообщ|subject|betreff|asunto|assunto|sujet"
    r"|oggetto|onderwerp|subjek|konu|temat|тем|des[ck]ri|beschr|opis|опис|mess|mensa|nachricht|bericht)"
    r"|群|主[题題旨]|グループ|コミュニティ|그룹|커뮤니티"
)
_QUOTE = re.compile('["“”„«»「」]')
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")


def mark_notices(entries: list[Entry]) -> None:
    """Set `user` to "" in each of `entries` that is a notice."""
    for entry in entries:
        if entry.has_ios_mark and not _USER_PLACEHOLDER.match(entry.body):
            entry.user = ""
    senders = Counter(entry.user for entry in entries if entry.user)
    # A quotation that is open at the colon and always closes after it is a group's name.
    quoted = {name for name in senders if len(_QUOTE.findall(name)) % 2}
    quoted -= {entry.user for entry in entries if entry.user in quoted and not _QUOTE.search(entry.body)}
    notices = quoted | {name for name in senders if _is_sentence(name, senders)}
    for entry in entries:
        if entry.user in notices:
            entry.user = ""


def _is_sentence(name: str, senders: Counter[str]) -> bool:
    """Return whether `name`, the text before a colon, describes an action on the group or on a member."""
    words = _BRACKETED.sub("", name).split()
    text, lengths = " ".join(words), range(1, min(len(words), 5))
    is_by_member = any(" ".join(words[:length]) in senders for length in lengths)
    is_to_member = any(" ".join(words[-length:]) in senders for length in lengths)
    is_rare = senders[name] <= 2
    if _VERB.search(text) and (_OBJECT.search(text) or (is_by_member and is_to_member)):
        return is_rare or is_by_member
    uncapitalised_count = sum(word[0].isalpha() and not word[0].isupper() for word in words)
    return is_rare and uncapitalised_count >= (4 if is_by_member else 6)  # a sentence in any other language
