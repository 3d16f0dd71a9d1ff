"""Saves every picture in grading/handout/pictures, or in the directory that is the first argument."""

import io
import sys
from pathlib import Path

from PIL import Image

from grading.pictures import overview, part4, part5, part6

output_directory = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "handout" / "pictures"
output_directory.mkdir(parents=True, exist_ok=True)
for name, draw in (overview.PICTURES | part4.PICTURES | part5.PICTURES | part6.PICTURES).items():
    draw().savefig(buffer := io.BytesIO(), dpi=100)
    # A palette makes the files a third of the size, and each notebook embeds its pictures.
    Image.open(buffer).convert("RGB").quantize(255).save(output_directory / f"{name}.png", optimize=True)
