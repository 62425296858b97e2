"""A freight forwarder's bookings, telexes and port messages."""

from .shared import Office

LINKS = {
    "shipper booking": (
        "BOOKING CONFIRMATION\nRef: {booking}\nShipper: {shipper}\nEquipment: 1 x 40HC\nIssued: {date}|"
        "Space secured for {shipper} under {booking}, one forty-footer.|"
        "{shipper} accepted our quote. Reserva confirmada: {booking}."
    ),
    "booking box": (
        "Depot released empty {box} against {booking}.|"
        "GATE IN {date} // CNTR {box} // REF {booking} // SEAL INTACT|"
        "Cargo for {booking} stuffed into {box}, tally by {staff}."
    ),
    "box ship": (
        "{box} LOADED ON BOARD {ship} {date} STOWED UNDER DECK|"
        "Missed the first sailing, so {box} went out on {ship}.|"
        "Mate's receipt, {ship}: received {box} in apparent good order."
    ),
    "ship master": (
        "Crew list, {ship}. Master: {master}. 21 hands, all well.|"
        "I, {master}, commanding {ship}, note protest against heavy weather.|"
        "AGENT ADVISES CAPT {master} HAS THE {ship}"
    ),
    "booking freight": ("Debit note: ocean freight {freight}, ref {booking}.|{booking} rated at {freight} all in."),
    "ship berth*": (
        "{date} {ship} ALL FAST AT {berth}|Harbour office, {date}: pilot brought {ship} alongside {berth}."
    ),
}
DEAD_ENDS = (
    "{ship} REQUESTS FRESH WATER AND STORES|"
    "Old paint marks noted on {box}; no repair needed.|"
    "Courier pouch for {booking} signed for at reception.|"
    "{shipper} asked for next year's tariff.|"
    "Shore pass issued to {master}."
)
ASIDES = (
    "Free time is {n} days.|"
    "Subject to our standard trading conditions.|"
    "PLS ACK.|"
    "Copy to {staff}, documentation desk.|"
    "Congestion may add {n} hours.|"
    "All times local.|"
    "Originals to follow by courier."
)
QUESTIONS = [
    (2, "ship master", "", ("Who is the captain of {}?")),
    (5, "booking box ship", "", ("Which vessel carried the cargo for {}?|What ship did {} sail on?")),
    (
        6,
        "shipper booking box ship",
        "",
        ("Which ship took the goods from {}?|On what vessel did {}'s container leave?"),
    ),
    (
        6,
        "shipper booking box ship master",
        "",
        ("Who captains the vessel carrying {}'s cargo?|Who is in command of the ship with the consignment from {}?"),
    ),
    (3, "shipper booking freight", "comparison", ("Who was charged more for freight, {} or {}?")),
    (3, "booking box ship berth", "latest", ("Where did the ship carrying {} most recently tie up?")),
]


def build(seed):
    o = Office("shipping", seed)
    cases = [
        {
            "shipper": o.named("Timber|Textiles|Ceramics|Coffee|Metals"),
            "booking": o.code("BKG55####"),
            "box": o.code("TRLU 30#### #"),
            "ship": "MV " + o.named("Star|Trader|Spirit|Horizon|Wave"),
            "master": o.person(),
            "freight": o.code("USD 3###"),
            "berth": o.code("berth ###"),
        }
        for _ in range(42)
    ]
    o.fill(cases, LINKS, lambda: o.code("berth ###"), DEAD_ENDS, ASIDES, long=0.0)
    o.ask(QUESTIONS)
    return o
