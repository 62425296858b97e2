"""A made-up consumer ombudsman's office: complaints, decisions, cited cases, firms, investigators and mail."""

import random
from datetime import date, timedelta

from training.corpus import Corpus, Question

GIVEN = "Maeve Tobias Priya Callum Zoë Idris Noor Fergus Inès Kwame Harriet Søren Lucía Owen Amara Dermot".split()
FAMILY = "Okafor Pryce Lindqvist Dhillon Marlowe Nguyễn Tennant Kowalczyk Abara Fairley Muñoz Haddad Rourke".split()
OTHER_SCRIPTS = "Ольга Руденко,Павел Сорокин,Ελένη Βλάχου,Νίκος Δούκας,陈美玲,佐藤健一,ليلى منصور,김서연".split(",")
BRANDS = "Alderbrook Brightwell Corvane Dunmere Elmstead Foxhollow Garrowby Halcyon".split()
TOWNS = "Leeds Cardiff Dundee Norwich Exeter Derby Carlisle Swansea".split()
GOODS = {"Home": ("boiler plan", "sofa range", "heat pump"), "Direct": ("broadband deal", "phone plan", "store card")}
ISSUES = "a double charge,a refused refund,a price rise,an exit fee,a missed appointment,misleading advice".split(",")
TOPICS = "the backlog,call waiting times,plain English letters,the archive move,interpreters,data retention".split(",")
# The first field of each pair identifies a record; the second holds its wordings.
RECORDS = {
    "intake": ("consumer", """Complaint form. Name: {consumer}. Product: {code}. Problem: {issue}. Our ref: {ref}.
Dear {consumer}, thank you for telling us about {issue} on {code}. Please quote {ref} whenever you contact us.
Helpline note: {consumer} rang, upset about {issue}. Paperwork shows item {code}. Opened {ref} and sent the leaflet.
{ref} logged from the web portal for {consumer}, who bought {code} and has had no reply about {issue}."""),
    "allocation": ("ref", """Allocation: {ref} goes to {investigator}. Priority normal; business file requested.
Hi {investigator}, could you take {ref}? It's about {issue} and has sat in the queue a while. Thanks, {clerk}
{investigator} is now investigating {ref}. Papers scanned and indexed by {clerk}."""),
    "staff": ("investigator", """Staff directory: {investigator}, investigator, {town} office. Reports to {manager}.
Please welcome {investigator}, who joins casework in {town}, with {manager} as line manager and {clerk} as buddy.
Probation passed: {investigator} (based in {town}). Signed off by their manager, {manager}."""),
    "manager": ("manager", """Team leaders' phone list: {manager}, extension {extension}. Diary kept by {clerk}.
I've moved desks, so ring me on ext. {extension} from now on for any escalation. {manager}"""),
    "product": ("code", """Product register: {code} is a {goods} sold by {firm}. Minimum term {months} months.
{firm} confirms that {code} is its {goods}, and encloses the terms. The contract runs for {months} months.
Note for caseworkers: the {goods} billed as {code} ties customers in for {months} months. The trader is {firm}."""),
    "firm": ("firm", """Scheme membership: {firm}, registered in {town}. Address for complaints: {mailbox}.
{firm} (head office {town}) has renewed its membership and asks that all case mail go to {mailbox}.
Liaison visit to {firm} at its {town} headquarters. Agreed that we send file requests only to {mailbox}."""),
    "mail": ("mailbox", """From: {mailbox} | Subject: Re: file request | I run this inbox. Papers to follow. {contact}
Automatic reply from {mailbox}: your message has reached {contact}, who will answer within five working days.
{clerk}, the person behind {mailbox} is {contact}. Very helpful, but best chased in the morning."""),
    "decision": ("ref", """Final decision, {ref}. Applying {citation}, I uphold the complaint and award {award}.
I have reviewed {ref}, which concerns {issue}. The point is settled by {citation}. The business must pay {award}.
Outcome of {ref}: upheld in part, redress {award}. Authority relied on: {citation}. Letter posted by {clerk}."""),
    "case": ("citation", """Case digest: {parties} {citation}. Judge {judge} found for the customer over {issue}.
In {parties}, reported at {citation}, Judge {judge} held that small print could not excuse {issue}.
Legal update. {citation} ({parties}) is worth reading on {issue}; judgment was given by {judge}."""),
    "judge": ("judge", """Speaker profile: {judge} sits in {town} and was a solicitor for {months} years.
Court listings: consumer appeals before Judge {judge} are heard at {town}. Bundles are due a week ahead."""),
    "offer": ("ref", """{day}: the business offers {award} to settle {ref}. Passed to the customer for comment.
Sent {day}. Subject: {ref}. Without admitting fault, we are prepared to pay {award} to close this matter.
Call note, {day}. Firm rang about {ref} and put {award} on the table. Taken by {clerk}."""),
    "notice": ("clerk", """{investigator} and {clerk} will run a lunchtime workshop on {topic}. Bring a sandwich.
Enquiry {ref} about {issue} was closed by {clerk}: the trader is outside our scheme, so no award can be made.
A newspaper has asked how many complaints we get about {firm}. Send any such calls to {clerk}.
From: {clerk} | Subject: {topic} | {manager} wants comments on the draft by Friday. Keep them short, please.
An anonymous caller asked whether {code} is being withdrawn. We don't know, and suggested asking the seller.
Library: the printed report of {citation} is on loan to {clerk}. Please return other volumes to the shelf.
Expenses: {investigator} claimed {award} for travel to a conference on {topic}. Checked by {clerk}."""),
}  # fmt: skip
HISTORY = """The customer rang the business and waited {n} minutes before the line went dead.
A letter arrived {n} days later which apologised for the delay but said nothing about {issue}.
The account notes mention {issue}, although the adviser did not record what was promised.
There followed {n} emails, most of them asking for details that had already been supplied.
A supervisor promised to call back within {n} hours, and the two sides disagree on whether that happened.
The business pointed to clause {n} of its terms, which the customer does not recall being shown.
Bank statements covering {n} weeks were supplied, and they show that payments were made on time.
A relative then visited the branch and was told that only head office could deal with {issue}.
The household says that the worry cost it sleep and about {n} hours away from work.
A recording of one call survives, but the first {n} seconds cannot be made out.""".splitlines()
MINUTES = """The meeting spent {n} minutes on {topic} and agreed that the present guidance is too long.
Colleagues asked for more examples of {issue}, since new starters find these files the hardest.
A sample of {n} closed files was checked, and most gave clear reasons for the outcome.
The paper on {topic} was held over because the figures had not been circulated in time.
Advice centres report more calls about {issue}, though this has yet to show in our own numbers.
Funding for work on {topic} is agreed for another {n} weeks, after which the board will review it.
There were {n} replies to the survey on {topic}, and a summary will go on the intranet.
Everyone is reminded to record calls about {issue} on the day, while the details are fresh.""".splitlines()
# Each form is a question and its path: the kind of each record, and the field that leads out of it.
FORMS = [
    (2, "How much was awarded in {}?", "decision.award"),
    (2, "What reference did we give the complaint from {}?", "intake.ref"),
    (3, "Who is the investigator on {}'s complaint?", "intake.ref allocation.investigator"),
    (3, "Which judge decided the case cited in decision {}?", "decision.citation case.judge"),
    (2, "Where do we email complaints to the seller of {}?", "product.firm firm.mailbox"),
    (2, "How long is the contract on the product {} complained about?", "intake.code product.months"),
    (4, "Who manages the person looking into {}'s complaint?", "intake.ref allocation.investigator staff.manager"),
    (3, "Which office is the investigator for {} based in?", "intake.ref allocation.investigator staff.town"),
    (4, "What is the name of the case relied on in deciding for {}?", "intake.ref decision.citation case.parties"),
    (3, "Where is the firm whose product {} complained about based?", "intake.code product.firm firm.town"),
    (3, "Who answers the complaints inbox of the company that sells {}?", "product.firm firm.mailbox mail.contact"),
    (3, "Where does the judge of the authority applied in {} sit?", "decision.citation case.judge judge.town"),
    (5, "What extension do I ring for the manager of the investigator handling {}'s complaint?",
     "intake.ref allocation.investigator staff.manager manager.extension"),
    (5, "Who reads the complaints mail at the firm behind the product {} complained about?",
     "intake.code product.firm firm.mailbox mail.contact"),
    (4, "The decision on {}'s complaint cites a case. In which city does its judge sit?",
     "intake.ref decision.citation case.judge judge.town"),
]  # fmt: skip
COMPARISONS = [
    (3, "Who was awarded more, {} or {}?", "intake.ref decision.award"),
    (3, "Did {} or {} complain about the product with the longer contract?", "intake.code product.months"),
]
LATEST = [
    (2, "What is the latest settlement offer on {}?", "offer.award"),
    (4, "How much did the business most recently offer {}?", "intake.ref offer.award"),
]


def build(seed: int) -> Corpus:
    """The office's records and 60 questions about them."""
    rng = random.Random(seed)
    corpus = Corpus("ombudsman", [])
    records: dict[str, dict[str, tuple[str, dict[str, str], dict[str, str]]]] = {kind: {} for kind in RECORDS}
    names = rng.sample([f"{given} {family}" for given in GIVEN for family in FAMILY], 120)
    foreign = rng.sample(OTHER_SCRIPTS, 8)
    consumers, investigators = rng.sample(names[:56] + foreign[:4], 60), names[56:68] + foreign[4:]
    managers, judges, contacts, clerks = names[68:75], names[75:84], names[84:100], names[100:108]
    refs = [f"CO-24-{number}" for number in rng.sample(range(4100, 4500), 130)]
    amounts = [f"£{pounds}" for pounds in rng.sample(range(100, 1000), 160)]
    codes = [f"{rng.choice(['HX', 'PL', 'TM'])}-{n}{rng.choice('ABK')}" for n in rng.sample(range(300, 400), 32)]
    citations = [f"[{rng.randint(2011, 2021)}] CAT {number}" for number in rng.sample(range(100, 400), 18)]
    firms = [(brand, trade) for brand in BRANDS for trade in GOODS]

    def add(kind: str, day: date | None = None, **facts: str) -> None:
        day = day or date(2024, 1, 1) + timedelta(rng.randrange(60))
        facts = {"issue": rng.choice(ISSUES), "topic": rng.choice(TOPICS), "clerk": rng.choice(clerks)} | facts
        facts = {"town": rng.choice(TOWNS), "day": f"{day.day} {day:%B %Y}"} | facts
        shown = dict(facts)
        for key in ("ref", "code", "mailbox", "firm", "consumer", "investigator"):
            if key in shown and rng.random() < 0.15:
                shown[key] = shown[key].lower() if key in ("ref", "code") else shown[key].upper()
        text = rng.choice(RECORDS[kind][1].splitlines()).format(**shown)
        if kind in ("intake", "decision", "case", "firm", "manager", "notice") and rng.random() < 0.18:
            pool = HISTORY if kind in ("intake", "decision", "case") else MINUTES
            lines = [line for _ in range(5) for line in rng.sample(pool, len(pool))][: 4 * rng.randint(5, 9)]
            lines = [x.format(n=rng.randint(3, 40), issue=facts["issue"], topic=rng.choice(TOPICS)) for x in lines]
            paragraphs = [" ".join(lines[start : start + 4]) for start in range(0, len(lines), 4)]
            paragraphs.insert(rng.randrange(len(paragraphs)), text)
            text = "\n\n".join(paragraphs)
        doc_id = f"{rng.getrandbits(64):016x}"
        corpus.documents.append({"id": doc_id, "text": text, "metadata": {"date": day.isoformat()}})
        records[kind][facts[RECORDS[kind][0]]] = (doc_id, facts, shown)  # a later offer replaces an earlier one

    for (brand, trade), contact in zip(firms, contacts, strict=True):
        mailbox = f"{rng.choice(['care', 'resolve', 'relations'])}@{brand[:3]}{trade}.example".lower()
        add("firm", firm=f"{brand} {trade}", mailbox=mailbox)
        add("mail", mailbox=mailbox, contact=contact)
    for code, (brand, trade) in zip(codes, firms * 2, strict=True):
        months = str(rng.choice([12, 18, 24, 36, 48, 60]))
        add("product", code=code, firm=f"{brand} {trade}", goods=rng.choice(GOODS[trade]), months=months)
    for manager, extension in zip(managers, rng.sample(range(7000, 8000), 7), strict=True):
        add("manager", manager=manager, extension=str(extension))
    for investigator in investigators:
        add("staff", investigator=investigator, manager=rng.choice(managers))
    for judge in judges:
        add("judge", judge=judge, months=str(rng.randint(8, 20)))
    for number, citation in enumerate(citations):
        parties = f"{FAMILY[number % len(FAMILY)]} v {rng.choice(['Quill', 'Tarn', 'Vesper'])} Trading Ltd"
        add("case", citation=citation, parties=parties, judge=rng.choice(judges), issue=ISSUES[number % 6])
    for number, consumer in enumerate(consumers):
        ref, cited, opened = refs.pop(), rng.randrange(18), date(2024, 3, 1) + timedelta(rng.randrange(150))
        about = {"ref": ref, "issue": ISSUES[cited % 6]}
        add("intake", opened, consumer=consumer, code=rng.choice(codes), **about)
        add("allocation", opened + timedelta(rng.randint(2, 9)), investigator=rng.choice(investigators), **about)
        if number % 5:
            add("decision", opened + timedelta(100), citation=citations[cited], award=amounts.pop(), **about)
        else:
            for days in sorted(rng.sample(range(14, 120), 3)):
                add("offer", opened + timedelta(days), award=amounts.pop(), **about)
    for _ in range(70):
        people = {"investigator": rng.choice(investigators), "manager": rng.choice(managers)}
        things = {"firm": " ".join(rng.choice(firms)), "code": rng.choice(codes), "citation": rng.choice(citations)}
        sent = date(2024, 3, 1) + timedelta(rng.randrange(250))
        add("notice", sent, ref=refs.pop(), award=amounts.pop(), **people, **things)

    def follow(link: str, path: str) -> tuple[dict[str, tuple[str, ...]], str]:
        gold: dict[str, tuple[str, ...]] = {}
        for kind, field in (step.split(".") for step in path.split()):
            if link not in records[kind]:
                return {}, ""
            doc_id, facts, shown = records[kind][link]
            gold[doc_id], link = (shown[RECORDS[kind][0]], shown[field]), facts[field]
        return gold, link

    used: set[str] = set()
    for label, forms in (("latest", LATEST), ("", FORMS), ("comparison", COMPARISONS)):
        for count, wording, path in forms:
            starts = [start for start in records[path.split(".")[0]] if follow(start, path)[0]]
            rng.shuffle(starts)
            starts.sort(key=lambda start: start in used)
            for _ in range(count):
                subjects = [starts.pop(0)]
                gold, answer = follow(subjects[0], path)
                if label == "comparison":
                    subjects.append(next(start for start in starts if follow(start, path)[1] != answer))
                    starts.remove(subjects[1])
                    gold |= follow(subjects[1], path)[0]
                used.update(subjects)
                corpus.questions.append(Question(wording.format(*subjects), gold, label or f"{len(gold)}-hop"))
    rng.shuffle(corpus.documents)
    return corpus
