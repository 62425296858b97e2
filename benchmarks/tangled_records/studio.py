"""A film studio's mail: damage report -> ticket reply -> order confirmation -> the sender's own introduction."""

from datetime import date, timedelta

from .corpus import Code, Corpus, Record

TOPICS = "night shoots,catering,parking on the lot,costume returns,extras' releases,stage safety,daily rushes"
FILM_TITLES = ["Salt", "Paper", "Hollow"], ["Orchard", "Meridian", "Lanterns", "Harbour"]
MATERIALS = "brass walnut velvet marble wicker porcelain leather".split()
PROPS = "birdcage throne telescope cradle chessboard lampshade".split()
SUPPLIERS = "propwright oakandtin scenecraft hirehouse gildery backlotgoods".split()
DESKS = "workshop facilities propstore".split()
HEADER = "From: {sender}\nTo: {recipient}\nDate: {day:%a, %d %b %Y}\nSubject: {subject}"
QUOTES = """\
> Any news on this? We need it next week.
> Could you let me know where this stands?
> Chasing again, sorry. The floor keeps asking.""".splitlines()
INTRODUCTION = """\
Hello, I am {name} and I will be looking after your account from our {town} branch. My direct line is {line}.
Just to introduce myself: I work out of {town}, and you can ring me on {line}. Best, {name}
{name} here, your new contact, taking over from {former}. Find me at the {town} office or call {line}."""
REPORT = """\
The {prop} on {film} was damaged this morning. I have logged it as {ticket}. Thanks, {name}
We cannot use the {prop} for {film}: it came apart in rehearsal. The help desk gave me number {ticket}. {name}
{name} from {film} here. Our {prop} is broken, see {ticket}. (Nothing to do with {closed}, which is closed.)"""
REPLY = """\
{engineer} has looked at {ticket} and it is beyond repair. A replacement is coming under {order}.
We raised purchase order {order} to settle {ticket}. Inspection was by {engineer}.
Ignore {void}, which was cancelled. The live order for {ticket} is {order}. {engineer} inspected the damage."""
CONFIRMATION = """\
Thank you for {order}. The total is {price} crowns and delivery takes {days} days.
Confirming {order} at {price} crowns. Expect it in {days} days.
Your order {order} ships in {days} days; we will invoice {price} crowns. Our quote {quote} has lapsed."""
MOVE = """\
From tomorrow {film} shoots at site {site.code}. Please update your call sheets.
The {film} unit is moving again, this time to {site.code}.
New base for {film}: {site.code}. We looked at {rejected.code} but turned it down."""
SITE = """\
For your files, {code} is the {building} in {town}. The keys are with {keyholder}.
We have signed for the {building} at {town}, listed as {code}. {keyholder} will let you in."""
BUILDINGS = "old tannery,disused lido,corn exchange,tram depot,boathouse,observatory".split(",")
INCIDENTS = """\
the damaged {0.prop}
the broken {0.prop} on {0.film}
the prop that {0.name} reported"""
ASK_REPORT = """\
Who reported the damage to the {0.prop}?
Which ticket number did {0.name} get for the broken prop?"""
ASK_REPLY = """\
Who inspected {incident}?
Under which purchase order is {incident} being replaced?"""
ASK_CONFIRMATION = """\
How much will it cost to replace {incident}?
How many days will the replacement for {incident} take to arrive?"""
ASK_CONTACT = """\
What is the phone number of the person who confirmed the order replacing {incident}?
In which town does the supplier's contact who confirmed the replacement for {incident} work?
What is the name of the salesperson who confirmed the order to replace {incident}?"""
ASK_SENDER = """\
Where is the person who confirmed order {0.order} based?
What number do I ring to reach whoever sent the confirmation of {0.order}?"""
ASK_COMPARISON = """\
Which costs more, the replacement ordered for ticket {0.ticket} or the one for {2.ticket}?
Is the order for {0.ticket} or the order for {2.ticket} the cheaper one?"""
ASK_LATEST = """\
In which town is {0.film} currently shooting?
Who holds the keys to the latest location of {0.film}?"""


def add_mail(corpus: Corpus, wordings: str, sender: str, recipient: str, subject: str, day: date, **facts) -> Record:
    footer = f"{recipient} wrote:\n{corpus.rng.choice(QUOTES)}" if subject.startswith("Re:") else ""
    return corpus.add(wordings, HEADER, footer, day, sender=Code(sender), recipient=recipient, subject=subject, **facts)


def build(seed: str) -> Corpus:
    corpus = Corpus(seed, TOPICS)
    pick, between = corpus.rng.choice, corpus.rng.randint
    buying, locations, everyone = (f"{box}@larkspur.example" for box in ("buying", "locations", "all"))
    films = corpus.pairs("{} {}", *FILM_TITLES)
    contacts, sites, latest_moves, chains = [], [], [], []
    for day in corpus.days(24, 2023):
        address = f"{pick(['sales', 'hire', 'trade'])}{corpus.number()}@{pick(SUPPLIERS)}.example"
        facts = {"name": corpus.person(), "town": corpus.town(), "line": corpus.number(), "former": corpus.person()}
        contacts.append(add_mail(corpus, INTRODUCTION, address, buying, "Hello", day, **facts))
        facts = {"code": corpus.code("LOC-{}"), "building": pick(BUILDINGS), "keyholder": corpus.person()}
        sites.append(add_mail(corpus, SITE, locations, everyone, "Lease signed", day, town=corpus.town(), **facts))
    for film in films:
        *visited, rejected = corpus.rng.sample(sites, 5)
        for day, site in zip(corpus.days(4, 2024), visited, strict=True):
            move = add_mail(corpus, MOVE, locations, everyone, "Moving", day, film=film, site=site, rejected=rejected)
        latest_moves.append(move)
    for prop, day in zip(corpus.pairs("{} {}", MATERIALS, PROPS), corpus.days(42, 2024), strict=True):
        # Shared mailboxes, so that the ticket and the order are the only links between these mails.
        film, desk = pick(films), f"{pick(DESKS)}@larkspur.example"
        floor = f"stage{between(1, 6)}@larkspur.example"
        ticket, order, contact = corpus.code("HD-{}"), corpus.code("PO{}"), pick(contacts + contacts[:2] * 4)
        facts = {"prop": prop, "film": film, "name": corpus.person(), "closed": corpus.code("HD-{}")}
        report = add_mail(corpus, REPORT, floor, desk, pick(["Breakage", "Help needed"]), day, ticket=ticket, **facts)
        facts = {"ticket": ticket, "order": order, "engineer": corpus.person(), "void": corpus.code("PO{}")}
        reply = add_mail(corpus, REPLY, desk, floor, f"Re: {report.subject}", day + timedelta(2), **facts)
        facts = {"order": order, "price": corpus.number(), "days": between(2, 30), "quote": corpus.code("QT{}")}
        confirmation = add_mail(corpus, CONFIRMATION, contact.sender, buying, "Re: Order", day + timedelta(5), **facts)
        chains.append((report, reply, confirmation, contact))
    for day in corpus.days(60, 2024):
        sender = f"{pick(DESKS)}@larkspur.example"
        add_mail(corpus, "{notice}", sender, everyone, pick(["Round-up", "Notes", "FYI"]), day, notice=corpus.noise())

    chains = corpus.shuffled(chains)
    for hops, wordings, count in ((1, ASK_REPORT, 4), (2, ASK_REPLY, 5), (3, ASK_CONFIRMATION, 9), (4, ASK_CONTACT, 8)):
        for _ in range(count):
            chain = chains.pop()[:hops]
            corpus.ask(f"{hops}-hop", wordings, *chain, incident=pick(INCIDENTS.splitlines()).format(*chain))
    for _ in range(4):
        corpus.ask("2-hop", ASK_SENDER, *chains.pop()[2:])
    for move in latest_moves[:5]:
        corpus.ask("comparison", ASK_COMPARISON, *chains.pop()[1:3], *chains.pop()[1:3])
        corpus.ask("latest", ASK_LATEST, move, move.site)
    corpus.lengthen()
    return corpus
