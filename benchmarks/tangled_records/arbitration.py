"""Arbitration: award -> the award it follows -> arbitrator -> chambers -> clerk."""

from .corpus import Corpus

TOPICS = "disclosure,hearing bundles,witness statements,interpreters,interest on costs,time limits,remote hearings"
FIRM_STEMS = "Halvane Morrick Tessaly Orbeck Quillon Brackmoor Sundry Velmar Ashgrid Noreth Pyrland Cawdry".split()
FIRM_TRADES = "Shipping Mills Foods Holdings Metals Freight Trading Agri Marine Imports".split()
MISHAPS = "late delivery,spoilage,short weight,contamination,theft,mislabelling,wrongful rejection".split(",")
GOODS = "barley,copper wire,olive oil,plywood,frozen squid,wool,cement,tea,rock salt,glassware,cocoa,paper".split(",")
CHAMBERS_NAMES = ["Lantern", "Quince", "Thimble", "Heron"], ["Court", "Yard", "Gate", "Row"]
CLERK = """\
{name} takes calls on line {line} and has been clerking since {year}.
Clerks' register: {name}, admitted {year}, direct line {line}."""
CHAMBERS = """\
{name} Chambers has its rooms in {town} and was founded in {year}. Its senior clerk is {clerk.name}.
{clerk.name} is senior clerk at {name}, a set established in {year} and based in {town}; {porter} runs reception.
Directory of sets: {name}. Location: {town}. Opened: {year}. Senior clerk: {clerk.name}."""
ARBITRATOR = """\
{name} practises from {chambers.name} Chambers, having first worked as {trade}. Joined the panel in {year}.
Formerly {trade}, {name} has been on the panel since {year} and is a member of {chambers.name}.
Panel entry: {name}, of {chambers.name} (left {former.name} long ago). Listed {year}. Began as {trade}."""
TRADES = "a surveyor,an accountant,a ship's engineer,a grain broker,an architect,a loss adjuster".split(",")
AWARD = """\
Award {citation}. {claimant} claimed for {dispute}. Sole arbitrator {arbitrator.name} awarded {amount:,} crowns.
In {citation}, a claim by {claimant} over {dispute}, {arbitrator.name} fixed damages at {amount:,} crowns.
{citation}, before {arbitrator.name}: {claimant} (counsel {counsel}) recovers {amount:,} crowns for {dispute}."""
RELIANCE = """\
The tribunal follows {precedent.citation} on the measure of loss.
The reasoning in {precedent.citation} is adopted; {rejected.citation}, pressed in argument, is not in point.
Although {rejected.citation} was cited, it is distinguished. The governing authority is {precedent.citation}."""
ORDER = """\
Procedural order in {award.citation}: the time for written submissions is extended by {days} days.
The hearing in {award.citation} is adjourned for {days} days because a witness is unavailable."""
ELECTION = """\
On {day:%d %B %Y} the members of {chambers.name} elected {head.name} head of chambers.
Notice of {day}: {head.name} takes over as head of {chambers.name} Chambers."""
CASES = """\
award {0.citation}
the case brought by {0.claimant}
the dispute over {0.dispute}"""
ASK_AWARD = """\
How much was recovered in {case}?
Who decided {case}?"""
ASK_PRECEDENT = """\
What damages were given in the earlier award that the tribunal followed in {case}?
Who was the claimant in the precedent applied in {case}?"""
ASK_ARBITRATOR = """\
What was the earlier profession of the arbitrator in {case}?
When did the person who decided {case} join the panel?"""
ASK_PRECEDENT_ARBITRATOR = """\
In which year did the author of the award followed in {case} join the panel?
What was the first career of the arbitrator who decided the precedent applied in {case}?"""
ASK_CHAMBERS = """\
In which town are the chambers of the arbitrator who heard {case}?
When was the set to which the arbitrator in {case} belongs founded?"""
ASK_PRECEDENT_CHAMBERS = """\
Where are the chambers of the arbitrator whose earlier award was followed in {case}?
Who is senior clerk at the chambers of the arbitrator who decided the precedent applied in {case}?"""
ASK_CLERK = """\
On what line can I phone the senior clerk at the chambers of the arbitrator in {case}?
Since when has the senior clerk of the set of whoever decided {case} been clerking?"""
ASK_COMPARISON = """\
Who joined the panel first, the arbitrator of the claim by {0.claimant} or that of the claim by {2.claimant}?
Did the arbitrators who decided {0.citation} and {2.citation} start out in the same profession?"""
ASK_LATEST = """\
What was the former profession of the current head of {0.chambers.name} Chambers?
In which year did the most recently chosen head of {0.chambers.name} join the panel?"""


def build(seed: str) -> Corpus:
    corpus = Corpus(seed, TOPICS)
    pick, between = corpus.rng.choice, corpus.rng.randint
    sets, arbitrators, latest_elections, awards = [], [], [], []
    for name in corpus.pairs("{} {}", *CHAMBERS_NAMES):
        clerk = corpus.add(CLERK, name=corpus.person(), line=corpus.number(), year=between(1985, 2015))
        facts = {"town": corpus.town(), "year": between(1890, 1980), "porter": corpus.person()}
        sets.append(corpus.add(CHAMBERS, name=name, clerk=clerk, **facts))
    for chambers in sets:
        for year in sorted(corpus.rng.sample(range(2012, 2025), 3)):
            former = pick([other for other in sets if other is not chambers])
            facts = {"trade": pick(TRADES), "year": between(1985, 2011), "former": former}
            arbitrators.append(corpus.add(ARBITRATOR, name=corpus.person(), chambers=chambers, **facts))
            election = corpus.add(ELECTION, day=corpus.days(1, year)[0], chambers=chambers, head=arbitrators[-1])
        latest_elections.append(election)
    claimants = corpus.pairs("{} {}", FIRM_STEMS, FIRM_TRADES)
    for index, dispute in enumerate(corpus.pairs("the {} of a cargo of {}", MISHAPS, GOODS)):
        day = corpus.days(1, 2012 + index // 7)[0]
        facts = {"claimant": claimants.pop(), "amount": corpus.number() * 10, "counsel": corpus.person()}
        earlier = [award for award in awards if award.day.year < day.year]
        if earlier:
            precedent = pick(earlier + earlier[:2] * 5)  # two leading awards are hubs
            rejected = pick([award for award in earlier if award is not precedent])
            facts |= {"precedent": precedent, "rejected": rejected}
        wordings = "\n".join(corpus.pairs("{} {}", AWARD.splitlines(), RELIANCE.splitlines())) if earlier else AWARD
        # A different arbitrator from the precedent's, so that the citation cannot be skipped.
        arbitrator = pick([person for person in arbitrators if not earlier or person is not precedent.arbitrator])
        citation = corpus.code(f"[{day.year}] {pick(['CTA', 'MARB'])} {{}}")
        awards.append(corpus.add(wordings, day=day, citation=citation, dispute=dispute, arbitrator=arbitrator, **facts))
    for award in corpus.rng.sample(awards, 40):
        corpus.add(ORDER, award=award, days=between(7, 60))
        corpus.add("{notice}", notice=corpus.noise())

    starts = corpus.shuffled(awards[7:])
    direct = [(1, ASK_AWARD), (2, ASK_ARBITRATOR), (3, ASK_CHAMBERS), (4, ASK_CLERK)] * 4
    cited = [(2, ASK_PRECEDENT), (3, ASK_PRECEDENT_ARBITRATOR), (4, ASK_PRECEDENT_CHAMBERS)] * 5
    for hops, wordings in direct + cited[:14]:
        award = starts.pop()
        chain = [award, award.precedent] if (hops, wordings) in cited else [award]
        arbitrator = chain[-1].arbitrator
        chain += [arbitrator, arbitrator.chambers, arbitrator.chambers.clerk]
        corpus.ask(f"{hops}-hop", wordings, *chain[:hops], case=corpus.format(pick(CASES.splitlines()), award))
    for election in latest_elections[:5]:
        first = starts.pop()
        second = pick([award for award in starts if award.arbitrator.year != first.arbitrator.year])
        corpus.ask("comparison", ASK_COMPARISON, first, first.arbitrator, second, second.arbitrator)
        corpus.ask("latest", ASK_LATEST, election, election.head)
    corpus.lengthen()
    return corpus
