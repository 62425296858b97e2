"""The made-up records of a coffee importer and roaster, with questions that chain through them."""

from datetime import date, timedelta
from itertools import pairwise, product
from random import Random

from training.corpus import Corpus, Question

Record = dict[str, str]

FIRST = "Marta Owen Priya Tomás Ingrid Kwame Leila Callum Noor Beatriz Henrik Zoë Dario Amara Felix Róisín".split()
LAST = "Okafor Lindqvist Quispe Brennan Haddad Kowalczyk Mbeki Ferreira Whitlock Nair Öztürk Dufresne".split()
STAFF = ["Ольга Ветрова", "Νίκος Σαρρής", "佐藤美咲", "김도윤", "Тарас Гнатюк"]
GROWERS = ["ታደሰ በቀለ", "አልማዝ ገብሬ", "يحيى الحرازي", "李春华", "สมชาย ใจดี", "सुनीता गौड़ा", "Nguyễn Thị Hạnh"]
SITES = "Leith Salford Digbeth Bedminster Ouseburn Deptford".split()
TOWNS = "Ludlow Whitby Totnes Stirling Hexham Frome Buxton Lewes Conwy Kendal Oban Stroud".split()
SHIPS = ["Cape Marlin", "Nordic Tern", "Santa Inés", "Baltic Heron", "Pacific Laurel", "Aurora Strait", "Kota Melur"]
FLAVOURS = "plum cocoa jasmine treacle hazelnut bergamot apricot toffee blackcurrant cedar".split()
FAULTS = ["split bags", "a stale smell", "the wrong grind", "a short delivery", "stones in the beans", "oily beans"]
WORDINGS = {
    "staff": """Please welcome {staff}, who joins the {site} team. Write to {mail} or ring extension {phone}.
Directory entry\\Name: {staff}\\Mail: {mail}\\Based at: {site}\\Ext. {phone}\\Checked by {clerk}
IT have set up {mail} for {staff}. The desk is at {site}, phone {phone}. Any login trouble, ask {clerk}.""",
    "grower": """Visit notes by {clerk}. {grower} farms {farm}, at {height} m, and grows mostly {variety}.
Supplier file: {grower}. Holding: {farm}. Elevation {height} m. Main variety {variety}. Terms: cash against documents.
Spent two days at {farm} with its owner, {grower}. The {variety} trees look healthy, even up at {height} m.""",
    "lot": """Arrival notice: lot {lot} came off the {ship} on {date}. Producer {grower}. Moisture {moisture}%.
{clerk} booked in {lot}, the greens we bought from {grower}. Shipped on the {ship}; the meter read {moisture}%.
Customs have released {lot} (vessel {ship}, grown by {grower}). Sacks sound, {moisture}% moisture at intake.""",
    "product": """New on the list: {blend}, product code {sku}. Expect {flavour} in the cup. Label copy by {clerk}.
Catalogue | {sku} | {blend} | tasting note: {flavour} | whole bean or ground
We sell {sku} under the name {blend}. Trade customers like it for its {flavour} finish.""",
    "batch": """Roast log {date}. Batch {batch}, greens from {lot}, roasted by {staff}. Drop {heat} C. Packed as {sku}.
{staff} ran {batch} this morning using {lot} and dropped it at {heat} C. It all goes into {sku} bags.
Production sheet\\Batch: {batch}\\Green: {lot}\\Item: {sku}\\Operator: {staff}\\End temperature: {heat} C""",
    "customer": """Account opened for {shop} in {town}. The owner is {owner}. Credit approved by {clerk}.
Called on {shop}, {town}, and met {owner}, who owns the place. Two-group machine, busy at weekends.
Trade application\\Business: {shop}\\Proprietor: {owner}\\Town: {town}\\Terms: 30 days""",
    "order": """Order {order} for {shop}: {weight} kg, filled from batch {batch}. Consignment {parcel}.
Dispatch note, {date}. {weight} kg of {batch} went to {shop} against {order}, tracking {parcel}. Picked by {clerk}.
Hello {shop}, your order {order} ({weight} kg) is on its way. Track it with {parcel}. The bags are stamped {batch}.""",
    "ticket": """Ticket {ticket}, opened {date}. {caller} reports {fault} with order {order}. Assigned to {mail}.
From: {caller}\\To: {mail}\\Subject: [{ticket}] {order}\\\\Sorry to complain, but we had {fault}. Can you sort it out?
{caller} rang about {order}: {fault}, not happy. Logged as {ticket} and handed to {mail} to follow up.""",
    "price": """Price notice, {date}: {sku} is now £{price} a kilo wholesale. Approved by {clerk}.
From {date} please charge trade accounts £{price} per kg for {sku}. Thanks, {clerk}""",
    "cupping": """Cupping on {date}: {lot} scored {score}. Table led by {clerk}.
{clerk} tasted a sample of {lot} on {date} and gave it {score} points.""",
    "other": """Draft order {order} for {shop} was entered twice and has been voided. Nothing was roasted or shipped.
{clerk} is away on {date}. Tickets, orders and roast logs should go to the duty manager that day.
We turned down offer sample {lot}: papery and flat. {clerk} will tell the broker; no vessel was booked.
Test batch {batch} was only run to season the new drum and went to compost. Witnessed by {clerk}.
{shop} asked for a barista course and a new grinder. {clerk} will send prices after {date}.""",
}
OPENERS = ["{clerk} pointed out that", "At {site},", "As of last week,", "We heard again that", "For the record,"]
TOPICS = """the afterburner service|the spring stock count|the move to paper bags|the forklift training|the van lease
the new label printer|the organic audit|the warehouse roof repair|the trade show stand|the grower newsletter
the review of freight costs|the ticket system upgrade|the cupping room refit|the holiday rota|the sack recycling"""
UPDATES = """is running two weeks late, mostly because the contractor has been hard to reach
came in under budget, although the last invoice has not been checked yet
needs a decision before the harvest rush, when nobody will have time for it
went better than last year, and {clerk} will write up what we did differently
is on hold until finance have compared the three quotes
should not hold up orders, provided the morning shift gets a day's notice
has raised a few questions from the floor, which {clerk} is collecting""".splitlines()
# Count, the fields a chain passes through (each neighbouring pair shares one record), and the wording.
FORMS = {
    "1-hop": """2|lot ship|Which vessel brought in lot {}?
2|shop owner|Who owns {}?""",
    "2-hop": """3|ticket mail staff|What is the name of the person handling ticket {}?
3|batch lot grower|Who grew the beans in batch {}?
2|parcel shop town|Which town is the customer for consignment {} in?
2|caller order weight|How many kilos were in the order that {} complained about?""",
    "3-hop": """4|order batch lot ship|On which ship did the coffee in order {} arrive?
4|caller order batch staff|Who roasted the coffee that {} complained about?
3|ticket order shop owner|Who owns the business whose order is the subject of ticket {}?
3|batch lot grower farm|Which farm did the beans in batch {} come from?
3|parcel batch sku blend|Under what name do we sell the coffee sent in consignment {}?
3|parcel order mail staff|Who, by name, is dealing with the complaint about consignment {}?""",
    "4-hop": """4|ticket order batch lot grower|Who grew the coffee that ticket {} is about?
3|order batch lot grower height|At what altitude was the coffee in order {} grown?
3|caller order batch staff site|At which site is the person based who roasted the coffee {} complained about?
2|ticket order batch sku flavour|What tasting note do we advertise for the product in ticket {}?
2|parcel batch lot grower variety|What variety does the producer behind consignment {} mainly grow?""",
    "comparison": """2|ticket order weight|Which ticket concerns the heavier order, {} or {}?
2|batch lot moisture|Was batch {} or batch {} roasted from the greens that arrived with more moisture?
2|lot grower height|Which lot comes from the higher farm, {} or {}?""",
    "latest": """3|blend sku price|What is the latest wholesale price of {}?
3|batch lot score|What was the most recent cupping score of the green coffee used in batch {}?""",
}


def invent(rng: Random) -> list[Record]:
    def names(first: list[str], second: list[str]) -> list[str]:
        pairs = [" ".join(pair) for pair in product(first, second)]
        return rng.sample(pairs, len(pairs))

    def numbers(pattern: str, low: int, high: int, scale: int = 1) -> list[str]:
        return [pattern.format(n / scale) for n in rng.sample(range(low, high), high - low)]

    def spread(values: list[str]) -> list[str]:
        return [value for _ in range(4) for value in rng.sample(values, len(values))]

    def add(kind: str, count: int, days: range, **columns: list[str]) -> None:
        for n, day in enumerate(rng.choices(days, k=count) if count > len(days) else rng.sample(days, count)):
            row = {field: values[n % len(values)] for field, values in columns.items()}
            written = (date(2024, 1, 1) + timedelta(day)).isoformat()
            records.append({"kind": kind, "date": written, "clerk": rng.choice(staff), **row})

    records: list[Record] = []
    people = names(FIRST, LAST)
    staff, growers, owners, callers = STAFF + people[:15], GROWERS + people[15:32], people[32:56], people[56:]
    desks = names(["care", "trade", "desk", "quality"], [str(n) for n in range(11, 40)])[:20]
    mails = [desk.replace(" ", "") + "@emberquay.example" for desk in desks]
    farms = names("Mirador Cascada Kibuye Solana Tirta Neblina".split(), "Estate Ridge Gardens Springs".split())
    blends = names("Harbour Midnight Copper Sunday".split(), "Espresso Filter Blend Reserve".split())
    shops = names("Magpie Lantern Juniper Otter Foundry Thistle".split(), "Café Bakery Kitchen Deli".split())
    lots, batches = numbers("GL-{:.0f}", 2400, 2500), numbers("RB{:.0f}", 70100, 70400)
    orders, skus = numbers("SO-{:.0f}", 581000, 581500), numbers("EQ-{:.0f}-K", 100, 200)[:16]
    add("staff", 20, range(30), staff=staff, mail=mails, site=spread(SITES), phone=numbers("{:.0f}", 4100, 4300))
    heights, varieties = numbers("{:.0f}", 1200, 2100), spread("Bourbon Typica Caturra Gesha SL28 Catimor".split())
    add("grower", 24, range(40), grower=growers, farm=farms, height=heights, variety=varieties)
    add("product", 16, range(40), sku=skus, blend=blends, flavour=spread(FLAVOURS))
    add("customer", 24, range(90), shop=shops, owner=owners, town=spread(TOWNS))
    moistures = numbers("{:.1f}", 88, 128, 10)
    add("lot", 36, range(50, 110), lot=lots, grower=spread(growers), ship=spread(SHIPS), moisture=moistures)
    roasts = {"lot": spread(lots[:36]), "staff": spread(staff[::2]), "heat": numbers("{:.0f}", 198, 226)}
    add("batch", 48, range(120, 140), batch=batches, sku=spread(skus), **roasts)
    parcels = {"parcel": numbers("PF{:.0f}GB", 3304000, 3306000), "weight": numbers("{:.0f}", 6, 90)}
    add("order", 64, range(140, 155), order=orders, batch=spread(batches[:48]), shop=spread(shops), **parcels)
    complaints = {"ticket": numbers("CS-{:.0f}", 9100, 9500), "caller": callers, "fault": spread(FAULTS)}
    add("ticket", 54, range(158, 175), order=orders, mail=spread(mails[1::2] + mails[:6:2]), **complaints)
    add("price", 27, range(45, 240), sku=skus[:9], price=numbers("{:.2f}", 160, 290, 10))
    add("cupping", 30, range(110, 240), lot=lots[:10], score=numbers("{:.2f}", 324, 360, 4))
    add("other", 41, range(240), order=orders[64:], lot=lots[36:], batch=batches[48:], shop=spread(shops))
    return records


def write(rng: Random, record: Record, staff: list[str], long: bool) -> str:
    """A record's text. The letter case of its links varies, and is stored back in the record."""
    for field in ("order", "batch", "lot", "sku", "mail", "grower", "shop"):
        if field in record and rng.random() < 0.15:
            record[field] = record[field].upper() if field in ("mail", "grower", "shop") else record[field].lower()
    text = rng.choice(WORDINGS[record["kind"]].splitlines()).replace("\\", "\n").format(**record)
    if not long:
        return text
    topics = rng.sample(TOPICS.replace("\n", "|").split("|"), rng.randint(9, 13))
    paragraphs = []
    for topic in topics:
        first, second = rng.sample(UPDATES, 2)
        opening = f"{rng.choice(OPENERS)} {topic} {first}.".format(clerk=rng.choice(staff), site=rng.choice(SITES))
        paragraphs.append(f"{opening} It also {second}.".format(clerk=rng.choice(staff)))
    paragraphs.insert(rng.randint(1, len(paragraphs)), text)
    heading = rng.choice(["Operations meeting, {date}. Minutes by {clerk}.", "Hi all, the round-up for {date}."])
    return "\n\n".join([heading.format(**record), *paragraphs])


def follow(records: list[Record], start: str, fields: list[str], latest: bool) -> dict[str, tuple[str, ...]]:
    """The gold of the chain from a value, or nothing where the chain breaks or forks."""
    gold: dict[str, tuple[str, ...]] = {}
    value = start
    for source, target in pairwise(fields):
        found = [each for each in records if target in each and each.get(source, "").casefold() == value.casefold()]
        if latest and target == fields[-1] and found:
            found = [max(found, key=lambda each: each["date"])]
        if len(found) != 1:
            return {}
        value = found[0][target]
        gold[found[0]["id"]] = (found[0][source], value)
    return gold


def build(seed: int) -> Corpus:
    rng = Random(seed)
    records = invent(rng)
    staff = [each["staff"] for each in records if each["kind"] == "staff"]
    rng.shuffle(records)
    documents = []
    for n, record in enumerate(records):
        record["id"] = f"{rng.getrandbits(64):016x}"
        text = write(rng, record, staff, long=n % 12 == 0)
        documents.append({"id": record["id"], "text": text, "metadata": {"date": record["date"]}})
    facts = [each for each in records if each["kind"] != "other"]
    questions = []
    for kind, forms in FORMS.items():
        for count, path, wording in (form.split("|") for form in forms.splitlines()):
            fields, sides = path.split(), wording.count("{}")
            starts = [each[fields[0]] for each in facts if fields[0] in each and fields[1] in each]
            chosen: list[tuple[str, dict[str, tuple[str, ...]]]] = []
            for start in rng.sample(starts, len(starts)):
                chain = follow(facts, start, fields, latest=kind == "latest")
                if chain and not any(chain.keys() & other.keys() for _, other in chosen):
                    chosen.append((start, chain))
            for n in range(int(count)):
                branches = [chosen[n * sides + side] for side in range(sides)]
                gold = {id: phrases for _, chain in branches for id, phrases in chain.items()}
                questions.append(Question(wording.format(*(start for start, _ in branches)), gold, kind))
    return Corpus("roastery", documents, questions)
