"""A score drawn as a piano roll."""

from PIL import Image, ImageDraw

from .primer import HIGHEST, LOWEST
from .score import Score

ROW, MARGIN, FOOT = 8, 28, 18  # pixels
WIDTHS = (1200, 16_000)
PIXELS_A_SECOND, LEAST_BETWEEN_LABELS = 32, 60
BLACK_KEYS = (1, 3, 6, 8, 10)
PAPER, SHADE, RULE, INK = "#23252b", "#1c1e23", "#3a3d46", "#b9bdc8"
LINES = ("#f2c14e", "#5fb0e8", "#ef7b6a", "#7fcf8d", "#c49bf0", "#f3efe4")  # by channel


def piano_roll(score: Score, rule_seconds: float) -> Image.Image:
    width = min(max(round(score.seconds * PIXELS_A_SECOND), WIDTHS[0]), WIDTHS[1])
    height, a_second = (HIGHEST - LOWEST + 1) * ROW, width / score.seconds
    image = Image.new("RGB", (MARGIN + width, height + FOOT), PAPER)
    pen = ImageDraw.Draw(image)
    for pitch in range(LOWEST, HIGHEST + 1):
        top = (HIGHEST - pitch) * ROW
        if pitch % 12 in BLACK_KEYS:
            pen.rectangle((MARGIN, top, image.width, top + ROW - 1), SHADE)
        elif pitch % 12 == 0:
            pen.text((4, top + ROW), f"C{pitch // 12 - 1}", INK, anchor="ls")
    stride = round(rule_seconds * max(LEAST_BETWEEN_LABELS // (rule_seconds * a_second), 1))
    for second in range(0, int(score.seconds) + 1, stride):
        left = MARGIN + second * a_second
        pen.line((left, 0, left, height), RULE)
        pen.text((left, height + 3), f"{second // 60}:{second % 60:02d}", INK)
    a_crotchet = a_second * 60 / score.tempo
    for note in score.notes:
        left, top = MARGIN + note.time * a_crotchet, (HIGHEST - note.pitch) * ROW
        right = left + max(note.length * a_crotchet - 2, 0)
        pen.rectangle((left, top + 1, right, top + ROW - 2), LINES[note.channel % len(LINES)])
    return image
