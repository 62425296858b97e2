"""A property manager's leases, work orders and contractor notes."""

from .shared import Office

LINKS = {
    "tenant flat": (
        "THIS LEASE is made on {date}. The Landlord lets to {tenant} (the Tenant) the dwelling known "
        "as {flat}.|"
        "keys for {flat} handed to {tenant}, moved in {date}, deposit lodged|"
        "Renewal agreed: {tenant} stays on at {flat} for twelve months."
    ),
    "flat order": (
        "{order}; {flat}; {job}; priority normal; raised {date}|"
        "Caretaker's log: {job} at {flat}. Put it through as {order}.|"
        "occupant of {flat} phoned re {job}, see {order}"
    ),
    "order firm": (
        "Invoice from {firm}. Labour and parts, your ref {order}. Terms 30 days.|"
        "{order} given to {firm}, cheapest of three quotes|"
        "{firm} attended on {date} and closed off {order}. Signed {staff}."
    ),
    "firm policy": (
        "This certifies that {firm} holds public liability cover under number {policy}.|"
        "Vendor vetting: {firm} passed. Insurance seen, {policy}.|"
        "broker confirms {policy} is in force for {firm}"
    ),
    "flat area": (
        "Survey of {flat}: internal floor area {area}.|Bright and well kept, {flat} offers {area} of living space."
    ),
    "flat inspector*": (
        "Inspection of {flat} on {date} by {inspector}. Alarms working.|"
        "{date} - {inspector} did the walk-through at {flat}, fair wear only"
    ),
}
DEAD_ENDS = (
    "parcel left in the office for {tenant}|"
    "Bin collection leaflet delivered to {flat}.|"
    "{firm} dropped off a calendar.|"
    "{order} printed twice, spare copy shredded|"
    "Van from {firm} was blocking the gate on {date}."
)
ASIDES = (
    "Access requires {n} days' written notice except in an emergency.|"
    "Common stairs shall be kept clear of bicycles and prams.|"
    "No alteration may be made without the Landlord's consent.|"
    "Queries go to {staff} at the estate office.|"
    "Sums unpaid after {n} days bear interest.|"
    "Noisy work is not permitted on Sundays.|"
    "Waste must be removed from the site the same day.|"
    "Lost keys are replaced at cost.|"
    "A notice sent by post is deemed served after {n} days.|"
    "The stopcock and meters must remain accessible.|"
    "Records are kept for {n} years.|"
    "Nothing here limits any statutory right."
)
QUESTIONS = [
    (2, "flat area", "", ("How big is {}?")),
    (5, "flat order firm", "", ("Which contractor did the repair at {}?|Who did we hire to fix the problem at {}?")),
    (
        6,
        "tenant flat order firm",
        "",
        ("Which company carried out the repair in {}'s home?|Who got the maintenance job where {} lives?"),
    ),
    (
        6,
        "tenant flat order firm policy",
        "",
        (
            "What's the insurance number of the contractor who worked on {}'s home?|"
            "Which liability policy covers the firm that did the repair for {}?"
        ),
    ),
    (3, "tenant flat area", "comparison", ("Who rents the bigger place, {} or {}?")),
    (3, "tenant flat inspector", "latest", ("Who last inspected the home that {} rents?")),
]


def build(seed):
    o = Office("property", seed)
    cases = [
        {
            "tenant": o.person(),
            "flat": o.code("1## " + o.pick("Alder Court|Alder Close|Mill Wharf")),
            "order": o.code("WO/7####"),
            "firm": o.named("Plumbing|Repairs|Maintenance|Building Services"),
            "policy": o.code("PL 88## ###"),
            "area": o.code("1## sq m"),
            "inspector": o.person(),
            "job": o.pick("leaking tap|no hot water|mould in bathroom|jammed window"),
        }
        for _ in range(42)
    ]
    o.fill(cases, LINKS, lambda: o.rng.choice(o.staff), DEAD_ENDS, ASIDES, long=0.1)
    o.ask(QUESTIONS)
    return o
