"""A city council's planning office."""

from .shared import Chain

ASIDES = (
    "The duty desk handled {k} enquiries on {w}, most of them about fences and dropped kerbs.|Members are"
    " reminded to declare any interest before an item is opened.|Paper plans can be inspected at the "
    "counter on {w} mornings by appointment.|The scanning backlog stands at {k} boxes and should be "
    "cleared this quarter.|Highways asked for {k} more days to comment on the parking survey.|Residents "
    "raised the loss of daylight and the hours of construction traffic in general terms.|The public "
    "portal will be offline on {w} evening for maintenance.|Drainage guidance is being revised after "
    "surface water flooding on {k} streets.|Training on biodiversity net gain has moved to {w}.|Site "
    "notices must be photographed once posted, and {k} were missing from the last audit.|The local plan "
    "consultation has drawn {k} late responses, which will be summarised separately.|Fee income is {k} "
    "per cent below forecast, largely because fewer large schemes came forward.|The tree survey found {k}"
    " street limes in need of pruning.|Speakers have three minutes each and must register by noon on "
    "{w}.|Heritage colleagues would like earlier notice of works to shopfronts.|Agency cover continues "
    "for another {k} weeks while recruitment is under way.|A question about air quality monitoring was "
    "held over for a written reply.|Nothing in this note prejudges a future decision of the authority."
)
CHAINS = [
    Chain(
        things=[
            "## {root} Road|## {root} Lane",
            "24/0####/FUL",
            "{person}",
            "{root} Area Team|{root} Majors Unit|{root} Delivery Group",
            "Room #.##",
        ],
        steps=[
            "Application {b} received {d}: rear extension at {a}.|Dear neighbour, plans have been submitted for "
            "{a}. Quote {b} if you comment.|Notice posted outside {a} for the proposed flats, our ref {b}.",
            "{a} validated, fee £{n} paid. Case officer: {b}.|{b}, could you take on {a}? The £{n} fee cleared on"
            " {d}.|Allocations {d}: {a} (fee £{n}) goes to {b}.",
            "{a} has transferred to the {b}.|The {b} welcomes {a}, starting {d}.|Staff list correction: {a} "
            "belongs under {b}.",
            "After the refit the {a} sits in {b}.|{b} is now the office of the {a}.|Facilities {d}: crates for "
            "{a} delivered to their new base, {b}.",
        ],
        asks=[
            "What is the application reference for {a}?",
            "Who is the case officer for {a}?|What fee was paid on the application at {a}?",
            "Which team is the officer handling {a} in?|The case officer for the plans at {a} belongs to which team?",
            "In which room will I find the team of the officer handling {a}?|Where is the office of the team "
            "whose officer has the application for {a}?",
        ],
        compare="Which application paid the higher fee, {a} or {b}?",
        updates="From {d}, {a} covers the duty desk on {b}.|Duty rota issued {d}: {a}, {b}.|{d}: agreed that {a} "
        "takes duty on {b} from now on.",
        states="Mondays|Tuesdays|Wednesdays|Thursdays|Fridays",
        latest="On the latest rota, which duty day does the case officer for {a} have?",
        mentions=[
            "A caller could not open the drawings for {a}.|Duplicate upload removed from {a}.",
            "{a} sent apologies for {d}.|A pass belonging to {a} was handed in.",
            "The {a} has run out of toner.|Quiz night was won by the {a}.",
        ],
    ),
    Chain(
        things=[
            "The {root} Arms|{root} Mill|{root} Farm|{root} Wharf",
            "ENF/24/0###",
            "APP/Q4###/C/24",
            "[201#] EWHC ### (Admin)",
            "{person}",
        ],
        steps=[
            "Complaint {d} of unauthorised works at {a}. Enforcement file {b} opened.|Visited {a}, new "
            "outbuilding has no permission. Logged as {b}.|Notice {b} was served on the owner of {a}.",
            "Appeal {b} lodged against {a}. Our costs are put at £{n}.|The Inspectorate wrote on {d}: {a} is "
            "under appeal, their ref {b}. Budget £{n}.|Set aside £{n} to defend {a} at appeal {b}.",
            "The inspector in {a} relied on {b} as to when the use began.|Counsel says {a} turns entirely on "
            "{b}.|Statement for {a}, {d}. The governing authority is {b}.",
            "{a}: judgment given by {b}, claim dismissed.|Legal briefing. In {a} the judge, {b}, read curtilage "
            "narrowly.|{b} decided {a}; transcript on the shared drive.",
        ],
        asks=[
            "Which enforcement file covers {a}?",
            "What is the appeal reference for the enforcement at {a}?|How much will the enforcement appeal over "
            "{a} cost us?",
            "Which court case does the enforcement appeal over {a} rest on?|What precedent matters in the appeal "
            "about the works at {a}?",
            "Which judge decided the case that the appeal over {a} rests on?|Who gave judgment in the precedent "
            "for the enforcement appeal at {a}?",
        ],
        compare="Which enforcement appeal is expected to cost more, {a} or {b}?",
        updates="{d}: {a} is {b}.|Inspectorate update of {d} lists {a} as {b}.|Rang about {a} on {d}, told it is {b}.",
        states="in abeyance|awaiting a site visit|listed for hearing|adjourned|open for final comments",
        latest="What is the latest status of the enforcement appeal over {a}?",
        mentions=[
            "Folder {a} has gone to the basement.|Photos on {a} need renaming.",
            "Postage for {a} was coded wrongly.|Spare bundles for {a} can be shredded.",
            "The library copy of {a} lacks a page.|Has anyone a clean print of {a}?",
        ],
    ),
]
