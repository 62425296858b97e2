"""A made-up boatyard and marina: work orders, berths, owners, parts, suppliers, staff and mail, with questions."""

import random
from datetime import date, timedelta
from itertools import pairwise, product

from training.corpus import Corpus, Question

Record = dict[str, str]

FIRST = "Ailsa Tom Priya Owen Marta Kofi Helen Søren Inés Callum Ruth Yusuf Bridget Mei Declan Zoë".split()
LAST = "Penhale Okafor Marsh Lindqvist Trevail Doyle Nair Kowalczyk Hartley Müller Baptiste Rowe".split()
ABROAD = ["Ирина Соколова", "Νίκος Παππάς", "Олег Бондар", "田中 美咲"]
TOWNS = "Truro Bristol Exeter Reading Ludlow Bath Taunton Oxford Cardiff Leeds Guildford Totnes".split()
MODELS = "Westerly Konsort,Moody 346,Sadler 32,Bavaria 37,Contessa 26,Nimbus 320,Dehler 34,Fisher 25".split(",")
ITEMS = "water pump,cutless bearing,seacock,fuel filter,shaft seal,bilge pump,alternator,throttle cable".split(",")
TOPICS = """an otter sleeping in the cockpit,a stolen paddleboard,diesel in the water,a wedding party on board,a lost
gold ring,being charged twice for electricity,wasps in the sail cover,a jet ski racing past,a missing cat,scattering
ashes at sea,a dented barbecue,wheelchair access,a drone overhead,a flooded locker""".replace("\n", " ").split(",")
# A field name in capitals prints its value in capitals.
WORDINGS = """\
owner|Customer account: {owner}, of {town}. Tel {phone}, email {email}. Pays by direct debit.
owner|{OWNER} / {town} / {phone} / {EMAIL} / no marketing please
owner|{owner} came in to check the details we hold. Lives in {town}, ring {phone} or write to {email}.
boat|Vessel register: {boat}, a {model}, registration {reg}. Owner: {owner}. Insurance seen.
boat|{BOAT} ({model}, {reg}) belongs to {owner}. Spare keys are in the office safe.
boat|Welcome to {owner}, who has brought the {model} {boat} round to us. Her papers show {reg}.
berth|Annual mooring licence. Berth {berth} is let to vessel {reg} at {fee} a year, power metered separately.
berth|Dockmaster's note: {reg} now lies on {berth}, port side to. Agreed {fee} for the year.
berth|Renewal confirmed for {reg}. Same spot ({berth}), annual charge {fee}. Subletting is not allowed.
order|Work order {order}, {date}. Vessel: {boat}. Replace {item}, part {part}. Fitter: {fitter}. Labour {hours}.
order|{date}: {fitter} spent {hours} aboard {boat} changing the {item}. Used {part}, booked to {order}.
order|JOB CARD {ORDER} - {BOAT} - {date}. Old {item} worn out, fitted {PART}, tested ok. {hours}. Signed {FITTER}
part|Stores list: {PART}, {item}. We buy it from {supplier} at {price} each. Reorder when two are left.
part|{supplier} have confirmed {price} for the {item}, our code {part}. Please update the shelf label.
part|Stock card {part} ({item}). Unit cost {price}. Source: {SUPPLIER}.
supplier|Trade account with {supplier}: orders take {lead} to arrive. Our account manager is {rep}.
supplier|{SUPPLIER} - approved vendor. Lead time {lead}. Ask for {rep}. Returns need the original box.
supplier|Met {rep}, who looks after us at {supplier}. They promise delivery in {lead}, carriage paid.
rep|Phone message: {rep} has a new mobile, {mobile}. The old one is no longer answered.
rep|Thanks for the coffee on Tuesday. If anything is urgent, call my mobile on {mobile}. Best, {rep}
fitter|Staff list: {fitter}, based in the {shop}, extension {extension}. First aid certificate in date.
fitter|{fitter} has moved to a bench in the {shop} and can be reached there on ext. {extension}.
invoice|Invoice {invoice}. Labour, materials and yard charges as per {order}. Total due {total}, 30 days net.
invoice|Accounts: {INVOICE} for {total} is still unpaid. It covers job {ORDER}. Reminder sent.
invoice|Received with thanks, {total} by bank transfer against {invoice} (our job ref {order}).
mail|From: {email}~To: Marina office~~Hello, could someone ring me about {topic}? I am down again on Friday.
mail|From: {EMAIL}~Subject: last weekend~~I spoke to the dock staff about {topic} and have heard nothing since.
notice|{fitter} is on leave next week. Anything to do with the {thing} goes to the office until then.
notice|Estimate only, never taken up: new {item} for a visiting {model}. Enquiry taken by {fitter}.
notice|Night watch: halyards slapping on {boat}, tied them off. Checked the {thing}, nothing else to report.
notice|Race night results: {boat} took line honours. Thanks to {owner} for running the bar.
notice|A van from {supplier} blocked the {thing} again. {fitter} has had a word with the driver."""
FORMS = """\
1-hop|2|berth|berth|Which berth is let to {reg}?
1-hop|2|part|price|What do we pay for part {part}?
2-hop|3|boat owner|phone|What number can I ring the owner of {boat} on?
2-hop|3|order part|supplier|Who supplies the part used on {order}?
2-hop|2|mail owner|owner|Which customer wrote in about {topic}?
2-hop|2|invoice order|fitter|Who did the work billed on {invoice}?
3-hop|4|order part supplier|lead|How long would it take to get another of the part fitted under {order}?
3-hop|4|invoice order fitter|extension|What is the extension of whoever did the job on invoice {invoice}?
3-hop|3|berth boat owner|town|Where does the owner of the boat on berth {berth} live?
3-hop|3|mail owner boat|boat|What is the boat of the person who emailed about {topic} called?
3-hop|3|order boat berth|berth|Where is the boat from work order {order} moored?
3-hop|3|part supplier rep|mobile|What is the mobile number of our contact at the firm that sells us {part}?
4-hop|4|invoice order boat owner|phone|I need to ring the owner of the boat billed on {invoice}. What's the number?
4-hop|3|mail owner boat berth|berth|Which berth does the customer who wrote about {topic} keep their boat on?
4-hop|4|order part supplier rep|mobile|What's the mobile of the rep for the supplier of the part used on {order}?
4-hop|3|invoice order part supplier|lead|What lead time does the supplier of the part charged on {invoice} have?
comparison|3|boat berth|fee|Which pays more a year for its berth, {0[boat]} or {1[boat]}?
comparison|3|order part|price|Was the part used on {0[order]} dearer than the one used on {1[order]}?
latest|2|order|fitter|Who carried out the most recent repair on {boat}?
latest|2|order part|supplier|Who supplies the part fitted in the latest job on {boat}?
latest|2|order fitter|shop|Where in the yard is the fitter who last did a job on {boat} based?"""
THINGS = "slipway,travel hoist,fuel dock,shower block,north gate,mast rack,car park,visitors' pontoon".split(",")
ASIDES = """\
The {thing} was inspected on {day} and needs little more than a good wash before the season starts.
Several berth holders have asked about the {thing}, and we hope to have an answer for them by {day}.
With strong winds forecast for {day}, lines should be doubled and loose gear cleared from the {thing}.
Contractors expect to need about {count} days on the {thing}, provided that the weather holds.
We counted {count} trolleys left by the {thing}, which makes life hard for anyone arriving with stores.
The lighting at the {thing} failed again on {day}; the electrician suspects water in a junction box.
Low water on {day} falls in the middle of the morning, so launches will start later than usual.
The harbour authority wants the signs at the {thing} repainted, and has given us {count} weeks to do it.
Old flares and waste oil must not be left at the {thing}; the next collection is on {day}.
Takings in the café were up on {day}, helped by {count} crews sheltering from the swell outside.
It was agreed to get {count} more tins of antifouling in and to look at the cost of the {thing} in spring.
The sailing school will have {count} children near the {thing} on {day}, so please go slowly."""
DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()


def make_records(rng: random.Random) -> dict[str, list[Record]]:
    def codes(pattern: str, count: int, low: int = 1000, high: int = 10000) -> list[str]:
        return [pattern.format(number) for number in rng.sample(range(low, high), count)]

    def names(left: list[str], right: list[str], count: int) -> list[str]:
        return [" ".join(pair) for pair in rng.sample(list(product(left, right)), count)]

    def picks(values: list[str], count: int) -> list[str]:
        return rng.choices(values, k=count)

    def table(**columns: list[str]) -> list[Record]:
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    people = names(FIRST, LAST, 60)
    owners, fitters, reps = rng.sample(people[:36] + ABROAD, 40), people[36:48], people[48:]
    boats = names("Grey Morning Silver Wild Little Northern".split(), "Tern Star Gull Rose Tide Swift".split(), 28)
    boats += "Halcyon Kittiwake Serenity Mistral Bluebell Tamarisk Pipit Moonraker Curlew Чайка Γαλήνη Étoile".split()
    rng.shuffle(boats)
    firms = names("Harker Solent Tamar Brightwell Norvik".split(), "Marine Chandlers Spares Engineering".split(), 12)
    handles, hosts = "skipper saltydog windward afloat oldsalt".split(), ["postbox", "seamail", "homenet"]
    emails = [f"{rng.choice(handles)}{number}@{rng.choice(hosts)}.example" for number in codes("{}", 40, 10, 100)]
    regs, jobs, stock = codes("SSR{}", 40, 100000, 200000), codes("wo-{}", 72), codes("mp-{}-a", 40)
    berths = [rng.choice("ABCDE") + number for number in codes("{}", 40, 10, 100)]
    shops = picks(["engine shop", "rigging loft", "paint shed", "joinery", "machine room"], 12)
    mobiles, prices = codes("07700 900{}", 12, 100, 1000), codes("£{}.50", 40, 20, 480)
    leads, hours = codes("{} working days", 12, 2, 22), [f"{rng.randint(2, 9)} hours" for _ in jobs]
    parts = table(part=stock, item=picks(ITEMS, 40), supplier=picks(firms, 40), price=prices)
    dates = [str(date(2024, 1, 8) + timedelta(days)) for days in rng.sample(range(600), 72)]
    orders = table(order=jobs, boat=boats + boats[:16] * 2, fitter=picks(fitters, 72), hours=hours, date=dates)
    for order, part in zip(orders, rng.choices(parts, k=72), strict=True):
        order.update(part=part["part"], item=part["item"])
    notices = {"fitter": fitters, "boat": boats, "owner": owners, "supplier": firms}
    notices |= {"thing": THINGS, "item": ITEMS, "model": MODELS}
    return {
        "owner": table(owner=owners, email=emails, phone=codes("01632 960{}", 40, 100, 1000), town=picks(TOWNS, 40)),
        "boat": table(boat=boats, owner=owners, reg=regs, model=picks(MODELS, 40)),
        "berth": table(reg=regs, berth=berths, fee=codes("£{:,}", 40, 2400, 7800)),
        "order": orders,
        "part": parts,
        "supplier": table(supplier=firms, rep=reps, lead=leads),
        "rep": table(rep=reps, mobile=mobiles),
        "fitter": table(fitter=fitters, shop=shops, extension=codes("{}", 12, 700, 800)),
        "invoice": table(invoice=codes("Inv-{}", 40), order=rng.sample(jobs, 40), total=codes("£{:,}", 40, 700, 2300)),
        "mail": table(email=rng.sample(emails, len(TOPICS)), topic=TOPICS),
        "notice": table(**{field: picks(values, 50) for field, values in notices.items()}),
    }


def bury(text: str, rng: random.Random) -> str:
    """Put a record somewhere inside a long round-up of yard business."""
    paragraphs = [text]
    target = rng.randint(300, 600)
    while len(" ".join(paragraphs).split()) < target:
        sentences = [
            aside.format(thing=rng.choice(THINGS), day=rng.choice(DAYS), count=rng.randint(3, 14))
            for aside in rng.sample(ASIDES.splitlines(), rng.randint(3, 4))
        ]
        paragraphs.append(" ".join(sentences))
    rng.shuffle(paragraphs)
    return "\n\n".join([rng.choice(["Weekly yard round-up.", "Office handover.", "Yard meeting notes."]), *paragraphs])


def follow(records: dict[str, list[Record]], start: Record, path: list[str], answer: str) -> dict[str, tuple[str, ...]]:
    """The gold of one chain, with each phrase in the letter case of its own document."""
    chain, fields = [start], {start["id"]: []}
    for before, kind in pairwise(path):
        (link,) = (records[before][0].keys() & records[kind][0].keys()) - {"id", "text", "item"}
        (found,) = (record for record in records[kind] if record[link] == chain[-1][link])
        fields[chain[-1]["id"]].append(link)
        fields[found["id"]] = [link]
        chain.append(found)
    fields[chain[-1]["id"]].append(answer)
    return {
        each["id"]: tuple(each[key] if each[key] in each["text"] else each[key].upper() for key in fields[each["id"]])
        for each in chain
    }


def make_questions(records: dict[str, list[Record]], rng: random.Random) -> list[Question]:
    history: dict[str, list[Record]] = {}
    for order in sorted(records["order"], key=lambda order: order["date"]):
        history.setdefault(order["boat"], []).append(order)
    latest = [orders[-1] for orders in history.values() if len(orders) > 1]
    unused = {kind: rng.sample(rows, len(rows)) for kind, rows in (records | {"latest": latest}).items()}
    questions = []
    for kind, count, route, answer, wording in (line.split("|") for line in FORMS.splitlines()):
        path = route.split()
        starts = unused["latest" if kind == "latest" else path[0]]
        for _ in range(int(count)):
            start = starts.pop()
            gold = follow(records, start, path, answer)
            if kind == "comparison":
                other = next(each for each in starts if not gold.keys() & follow(records, each, path, answer).keys())
                starts.remove(other)
                text, gold = wording.format(start, other), gold | follow(records, other, path, answer)
            else:
                text = wording.format_map(start)
            questions.append(Question(text, gold, kind))
    return questions


def build(seed: int) -> Corpus:
    rng = random.Random(seed)
    records = make_records(rng)
    wordings = [line.replace("~", "\n").split("|") for line in WORDINGS.splitlines()]
    rows = [(kind, record) for kind, table in records.items() for record in table]
    rng.shuffle(rows)
    long = set(rng.sample(range(len(rows)), len(rows) // 12))
    documents = []
    for number, (kind, record) in enumerate(rows):
        capitals = {field.upper(): value.upper() for field, value in record.items()}
        text = rng.choice([wording for name, wording in wordings if name == kind]).format_map(record | capitals)
        record.update(id=f"{rng.getrandbits(64):016x}", text=bury(text, rng) if number in long else text)
        metadata = {"metadata": {"date": record["date"]}} if "date" in record else {}
        documents.append({"id": record["id"], "text": record["text"], **metadata})
    return Corpus("boatyard", documents, make_questions(records, rng))
