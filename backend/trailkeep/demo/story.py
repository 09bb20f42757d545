"""What the demo says. The village is invented, and laid over an open field in Berlin."""

from collections.abc import Callable

from msgspec import Struct

from trailkeep.demo import pictures, sounds
from trailkeep_core.geometry import Position


class Words(Struct, frozen=True):
    title: str
    text: str
    caption: str
    transcript: str


class Scene(Struct, frozen=True):
    position: Position
    landmark: Callable[[pictures.Canvas], None]
    sky: str
    sound: Callable[[float], float]
    en: Words
    de: Words


WALK = {
    "title": "Sounds of the mill village",
    "description": "Four stops in an invented village, to show what a walk can be. It is level all the way, "
    "and takes about twenty minutes.",
    "language": "en",
    "translations": {
        "de": {
            "title": "Klänge des Mühlendorfs",
            "description": "Vier Stationen in einem erfundenen Dorf, die zeigen, was ein Rundgang sein kann. "
            "Der Weg ist eben und dauert etwa zwanzig Minuten.",
        }
    },
    "path": [
        [
            *((13.3990, 52.4745), (13.4008, 52.4753), (13.4027, 52.4755), (13.4043, 52.4748)),
            *((13.4050, 52.4736), (13.4036, 52.4727), (13.4014, 52.4725), (13.3996, 52.4733)),
        ]
    ],
}
SCENES = [
    Scene(
        (13.3990, 52.4745),
        pictures.mill,
        "#8fc3e3",
        sounds.wheel,
        Words(
            "The water mill",
            "The wheel turns about nine times a minute. A miller could hear from its knocking whether the "
            "stones were running empty.\n\nFollow the path to the north-east, towards the water.",
            "The wheel, on the mill's eastern side",
            "[A wooden wheel knocks, and water runs.]",
        ),
        Words(
            "Die Wassermühle",
            "Das Rad dreht sich etwa neunmal in der Minute. An seinem Klappern hörte man, ob die Steine leer "
            "liefen.\n\nFolge dem Weg nach Nordosten, zum Wasser.",
            "Das Rad an der Ostseite der Mühle",
            "[Ein Holzrad klappert, Wasser fließt.]",
        ),
    ),
    Scene(
        (13.4027, 52.4755),
        pictures.brook,
        "#a5cfe0",
        sounds.water,
        Words(
            "The footbridge",
            "Stand in the middle and close your eyes. Most of a brook's sound comes from bubbles: each one "
            "rings for a moment, and small ones ring higher.",
            "The bridge from downstream",
            "[A brook bubbles.]",
        ),
        Words(
            "Der Steg",
            "Stell dich in die Mitte und schließ die Augen. Ein Bach klingt vor allem durch seine Blasen: "
            "Jede tönt einen Moment lang, und kleine tönen höher.",
            "Der Steg, vom Unterlauf aus",
            "[Ein Bach plätschert.]",
        ),
    ),
    Scene(
        (13.4050, 52.4736),
        pictures.lime_tree,
        "#f0c39a",
        sounds.birds,
        Words(
            "The old lime tree",
            "This is where the village met, to dance and to settle quarrels. Take a seat on the bench. How "
            "many different calls can you count?",
            "The lime tree in the evening",
            "[Birds sing.]",
        ),
        Words(
            "Die alte Linde",
            "Hier traf sich das Dorf, zum Tanzen und um Streit zu schlichten. Setz dich auf die Bank. Wie "
            "viele verschiedene Rufe kannst du zählen?",
            "Die Linde am Abend",
            "[Vögel singen.]",
        ),
    ),
    Scene(
        (13.4014, 52.4725),
        pictures.bell_tower,
        "#9db7e0",
        sounds.bell,
        Words(
            "The bell tower",
            "A bell sounds several notes at once. The deepest lasts longest, so wait for it.\n\nFrom here it "
            "is a few minutes back to the mill.",
            "The tower and its clock",
            "[A bell strikes three times.]",
        ),
        Words(
            "Der Glockenturm",
            "Eine Glocke klingt in mehreren Tönen zugleich. Der tiefste hält am längsten, also warte auf "
            "ihn.\n\nVon hier sind es wenige Minuten zurück zur Mühle.",
            "Der Turm mit seiner Uhr",
            "[Eine Glocke schlägt dreimal.]",
        ),
    ),
]

DRAFT = {
    "title": "Trees of our neighbourhood",
    "description": "A group is working on this.",
    "language": "en",
}
DRAFT_STATIONS = [
    {
        "title": "The crooked oak",
        "text": "It takes three of us to reach around it.",
        "position": (13.4075, 52.4762),
    },
    {
        "title": "The row of poplars",
        "text": "To do: record the leaves in the wind.",
        "position": (13.4102, 52.4751),
    },
    {"title": "The apple tree", "text": "We still have to find this one on the map."},
]
CODE = [0, 2, 4, 6, 8]

# The first two are on the walk. The last one waits for a moderator.
CONTRIBUTIONS = [
    {
        "title": "A bench by the footbridge",
        "category": "idea",
        "description": "It is the best place to listen, and there is nowhere to sit.",
        "geometry": {"type": "Point", "coordinates": (13.4031, 52.4757)},
    },
    {
        "title": "A short cut to the mill",
        "category": "barrier",
        "description": "People walk here anyway. With gravel it would work for prams too.",
        "geometry": {
            "type": "LineString",
            "coordinates": [(13.4050, 52.4736), (13.4020, 52.4741), (13.3990, 52.4745)],
        },
    },
    {
        "title": "Let this meadow flower",
        "category": "favourite",
        "description": "Mown only twice a year, it would be full of bees.",
        "geometry": {
            "type": "Polygon",
            "coordinates": [[(13.4056, 52.4730), (13.4076, 52.4733), (13.4072, 52.4720), (13.4056, 52.4730)]],
        },
    },
    {
        "title": "A puddle blocks the path",
        "category": "problem",
        "description": "After rain it is as wide as the path.",
        "geometry": {"type": "Point", "coordinates": (13.3996, 52.4733)},
    },
]
REPLY = "Thank you. A bench is planned for the spring."
NEWS = {
    "title": "Tell us what the walk needs",
    "text": "Put your idea on the map, and vote on those of others.",
}
