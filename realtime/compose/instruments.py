"""General MIDI's instruments, and the one for each class that the detector knows."""

PIANO, VIBRAPHONE, MARIMBA, ELECTRIC_PIANO, GUITAR = 0, 11, 12, 4, 24
PIZZICATO, HARP, STRINGS, HORN, CLARINET, FLUTE = 45, 46, 48, 60, 71, 73
BASS, CELLO = 32, 42

CLASSES = {
    PIANO: "person",
    FLUTE: "bird, kite, airplane, frisbee",
    CLARINET: "cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe, teddy bear",
    HORN: "car, motorcycle, bus, train, truck, boat",
    GUITAR: "bicycle, skateboard, skis, snowboard, surfboard, sports ball, tennis racket",
    VIBRAPHONE: "bottle, wine glass, cup, bowl, vase, fork, knife, spoon",
    MARIMBA: "banana, apple, orange, broccoli, carrot, sandwich, hot dog, pizza, donut, cake",
    STRINGS: "bench, chair, couch, bed, dining table, potted plant",
    ELECTRIC_PIANO: "tv, laptop, mouse, remote, keyboard, cell phone, clock, microwave",
    PIZZICATO: "backpack, umbrella, handbag, tie, suitcase",
}
_PROGRAMS = {label: program for program, labels in CLASSES.items() for label in labels.split(", ")}


def program_for(label: str) -> int:
    return _PROGRAMS.get(label, HARP)
