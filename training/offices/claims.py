"""An insurer's claim files, with counsel's notes and case citations."""

from .shared import Office

LINKS = {
    "insured claim": (
        "First notice of loss, {date}. {insured} rang to report {loss}. Nobody hurt. Opened as "
        "{claim}.|"
        "{insured} came into the branch about {loss}; I set up {claim} and gave out the leaflet. "
        "{staff}|"
        "Dear {insured}, we are sorry to hear of {loss} at your home. Please quote {claim} whenever "
        "you write."
    ),
    "claim counsel": (
        "{claim} is now in suit. {counsel} will defend us.|"
        "Diary {date}: coverage disputed on {claim}, papers sent over to {counsel} at the panel firm.|"
        "Conflict check came back clear, so {counsel} is retained as our attorney for {claim}."
    ),
    "counsel cite": (
        "Opinion of {counsel}, {date}. In my view the exclusion holds, on the authority of {cite}.|"
        "Spoke with {counsel}, who is resting the whole motion on {cite}.|"
        "The brief filed by {counsel} leans on one decision, {cite}, for the late notice point."
    ),
    "cite judge": (
        "{cite}. Opinion by {judge}. An ambiguous exclusion is read against its drafter. Affirmed.|"
        "Library digest: writing for the panel in {cite}, {judge} held that prejudice must be shown.|"
        "It was {judge} who authored {cite}, over a short dissent on waiver."
    ),
    "claim reserve": (
        "Reserve on {claim} set at {reserve}, expenses included.|"
        "Finance: please hold {reserve} against {claim}. Approved, {staff}.|"
        "We expect {claim} to cost {reserve} and have booked that."
    ),
    "counsel room*": (
        "{date}: clerk has listed {counsel} to appear in {room}.|"
        "Docket notice of {date}. The hearing for {counsel} moves to {room}."
    ),
}
DEAD_ENDS = (
    "Scanned post for {claim} was illegible; rescan requested.|"
    "{counsel} has replied to the seminar invitation and will attend.|"
    "Library: the volume with {cite} is out for rebinding.|"
    "{insured} has opted out of marketing letters.|"
    "Audit sample {date} included {claim}. No findings.|"
    "{judge} spoke at the bar association lunch."
)
ASIDES = (
    "Photographs were received in {n} batches and have not all been indexed.|"
    "The deductible applies once per occurrence.|"
    "{staff} reviewed the file and asked for the contractor's estimate to be itemised.|"
    "All rights under the policy are reserved.|"
    "Moisture readings were taken at {n} points along the north wall.|"
    "No earlier losses appear on the industry database.|"
    "Depreciation was worked out on a useful life of {n} years.|"
    "Recovery from a third party seems unlikely on what we know.|"
    "A recorded statement ran to {n} minutes and awaits transcription.|"
    "The mortgage lender must be named on any payment for the building.|"
    "Receipts are missing for {n} items on the contents list.|"
    "Temporary lodging was discussed but not agreed."
)
QUESTIONS = [
    (2, "claim reserve", "", ("How much is set aside for {}?")),
    (
        5,
        "insured claim counsel",
        "",
        ("Which lawyer is defending us on the loss {} reported?|Who is our attorney in the dispute with {}?"),
    ),
    (
        6,
        "insured claim counsel cite",
        "",
        (
            "What precedent does our lawyer rely on in the claim by {}?|"
            "Which decision is the defence to {}'s claim built on?"
        ),
    ),
    (
        6,
        "insured claim counsel cite judge",
        "",
        (
            "Which judge wrote the decision our counsel relies on against {}?|"
            "Who authored the precedent behind our defence of {}'s claim?"
        ),
    ),
    (3, "insured claim reserve", "comparison", ("Whose claim has the larger reserve, {} or {}?")),
    (3, "claim counsel room", "latest", ("Where was our lawyer on {} most recently listed to appear?")),
]


def build(seed):
    o = Office("claims", seed)
    cases = [
        {
            "insured": o.person(),
            "claim": o.code("CL-24-####"),
            "counsel": o.person(),
            "cite": o.code("### F.3d 1###"),
            "judge": o.person(),
            "reserve": o.code("$##,#00").replace("$0", "$10"),
            "room": o.code("Courtroom ###"),
            "loss": o.pick("a burst pipe|a kitchen fire|hail damage|a break-in"),
        }
        for _ in range(42)
    ]
    o.fill(cases, LINKS, lambda: o.code("Courtroom ###"), DEAD_ENDS, ASIDES, long=0.1)
    o.ask(QUESTIONS)
    return o
