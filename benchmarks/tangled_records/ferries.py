"""A ferry line: complaint -> booking -> vessel -> master, and repair -> spare part -> storekeeper."""

from .corpus import Corpus

TOPICS = "lifeboat drills,winter timetables,deck cleaning,refund policy,stocktaking,boarding queues,cabin linen"
SHIP_NAMES = ["Grey", "Northern", "Morning", "Silver"], ["Petrel", "Skua", "Fulmar", "Gannet"]
NUISANCES = "a leaking ceiling,a smell of diesel,a broken seat,a freezing draught,a jammed door,loud music".split(",")
PLACES = "cafeteria,forward lounge,play area,pet room,gift shop,cinema,reading room,sun bar,luggage hall".split(",")
MACHINES = "bilge pump,bow thruster,stern ramp,anchor winch,galley fan,generator,steering gear".split(",")
COMPONENTS = "gasket,bearing,relay,drive belt,pressure sensor".split(",")
CREW = """\
{name} lives in {town} and answers on extension {extension}. Joined the line in {year}.
Crew directory: {name}; ext. {extension}; home town {town}; with us since {year}.
To reach {name}, dial {extension}. On the payroll from {year}, resident in {town}."""
VESSEL = """\
The {name} was built at {yard} and carries {cars} cars. Her master is {master.name}.
{master.name} commands the {name} (launched at {yard}, room for {cars} cars). {purser.name} is purser.
Fleet list: MV {name}. Yard: {yard}. Car spaces: {cars}. Purser: {purser.name}. Captain: {master.name}."""
BOOKING = """\
Booking {reference}: cabin {cabin} aboard the {vessel.name}, fare {fare} crowns, paid by card.
{agent.name} sold {reference} at the desk for {fare} crowns. The party sails on the {vessel.name}, cabin {cabin}.
Reservation confirmed. Ref {reference} / ship {vessel.name} / cabin {cabin} / total {fare} crowns."""
COMPLAINT = """\
I travelled under {reference} and had to put up with {trouble} all the way. I expect an apology. {name}
{name} rang to complain of {trouble}. Booking {reference}. Call taken by {clerk.name}; voucher {voucher} sent.
Our crossing ({reference}) was spoilt by {trouble}. My sister, on {other.reference}, had no such problem. {name}
Complaint from {name}, reservation {reference}: reports {trouble} and wants part of the money back."""
PART = """\
{code} is the {item}. It costs {price} crowns and is issued by {keeper.name}.
Stores card for {code}, {item}: {price} crowns each, storekeeper {keeper.name}. Replaces withdrawn {old_code}.
Ask {keeper.name} for the {item}, stock code {code}, charged at {price} crowns."""
REPAIR = """\
Work order {order}, {day}: fitted one {part.code} on the {vessel.name}. Tested and closed.
On {day:%d %B %Y} the engineers of the {vessel.name} installed {part.code} under job {order}.
{vessel.name} repair log, {day}. Job {order}: {unused.code} was drawn in error and returned; {part.code} went in."""
TRAVELLERS = """\
{0.name}
the passenger who complained about {0.trouble}"""
ASK_COMPLAINT = """\
What did {0.name} complain about?
Who was unhappy about {0.trouble}?"""
ASK_BOOKING = """\
Which cabin was given to {traveller}?
How much did {traveller} pay for the crossing?"""
ASK_VESSEL = """\
Where was the ship that carried {traveller} built?
How many cars fit on the ferry taken by {traveller}?
Who is the captain of the vessel that {traveller} sailed on?"""
ASK_MASTER = """\
In which town does the master of the ship that carried {traveller} live?
What is the phone extension of the captain of the ferry taken by {traveller}?
When did the captain of the vessel that {traveller} sailed on join the company?"""
ASK_PART = """\
What does the spare fitted under work order {0.order} cost?
What kind of component was installed in job {0.order}?"""
ASK_KEEPER = """\
On which extension can I reach whoever issues the part installed in job {0.order}?
Where does the storekeeper for the spare fitted under {0.order} live?"""
ASK_COMPARISON = """\
Who paid the higher fare, {0.name} or {2.name}?
Did {0.name} and {2.name} travel on the same ship?"""
ASK_LATEST = """\
What is the price of the part most recently fitted on the {0.vessel.name}?
Who issues the spare that was installed in the latest repair to the {0.vessel.name}?"""


def build(seed: str) -> Corpus:
    corpus = Corpus(seed, TOPICS)
    pick, between = corpus.rng.choice, corpus.rng.randint
    crew, vessels, parts, histories, bookings, chains = [], [], [], [], [], []
    for extension in corpus.rng.sample(range(2000, 5000), 48):
        year = between(1995, 2022)
        crew.append(corpus.add(CREW, name=corpus.person(), town=corpus.town(), extension=extension, year=year))
    masters, pursers, keepers, desk_staff = crew[:14], crew[14:28], crew[28:38], crew[38:]
    for name, master, purser in zip(corpus.pairs("{} {}", *SHIP_NAMES)[:14], masters, pursers, strict=True):
        facts = {"yard": corpus.town(), "cars": between(60, 400)}
        vessels.append(corpus.add(VESSEL, name=name, master=master, purser=purser, **facts))
    for item in corpus.pairs("{} {}", MACHINES, COMPONENTS):
        codes = {"code": corpus.code("SP-{}-K"), "old_code": corpus.code("SP-{}-K")}
        parts.append(corpus.add(PART, item=item, price=between(40, 2900), keeper=pick(keepers), **codes))
    for vessel in vessels:
        histories.append([])
        for day in corpus.days(between(3, 4), 2024):
            part, unused = corpus.rng.sample(parts, 2)
            facts = {"order": corpus.code("WO/{}"), "part": part, "unused": unused}
            histories[-1].append(corpus.add(REPAIR, day=day, vessel=vessel, **facts))
    for fare in corpus.rng.sample(range(180, 1400), 72):
        vessel = pick(vessels + vessels[:2] * 3)  # two busy ships are hubs
        facts = {"reference": corpus.code("BK{}"), "cabin": between(100, 899), "agent": pick(desk_staff)}
        bookings.append(corpus.add(BOOKING, vessel=vessel, fare=fare, **facts))
    troubles = corpus.pairs("{} in the {}", NUISANCES, PLACES)
    for trouble, booking in zip(troubles, bookings, strict=False):
        asides = {"other": pick(bookings[len(troubles) :]), "clerk": pick(desk_staff), "voucher": corpus.code("GV{}")}
        complaint = corpus.add(COMPLAINT, name=corpus.person(), trouble=trouble, reference=booking.reference, **asides)
        chains.append((complaint, booking, booking.vessel, booking.vessel.master))
    for _ in range(30):
        corpus.add("{notice}", notice=corpus.noise())

    for hops, wordings, count in ((1, ASK_COMPLAINT, 4), (2, ASK_BOOKING, 6), (3, ASK_VESSEL, 6), (4, ASK_MASTER, 8)):
        for _ in range(count):
            chain = chains.pop()[:hops]
            corpus.ask(f"{hops}-hop", wordings, *chain, traveller=pick(TRAVELLERS.splitlines()).format(*chain))
    for hops, wordings in [(2, ASK_PART), (3, ASK_KEEPER)] * 3:
        repair = pick(histories.pop())
        corpus.ask(f"{hops}-hop", wordings, *(repair, repair.part, repair.part.keeper)[:hops])
    for history in histories[:5]:
        corpus.ask("comparison", ASK_COMPARISON, *chains.pop()[:2], *chains.pop()[:2])
        corpus.ask("latest", ASK_LATEST, history[-1], history[-1].part)
    corpus.lengthen()
    return corpus
