"""A car dealership's workshop."""

from .shared import Chain

ASIDES = (
    "Front desk shuts early on {w}.|Copy in the blue tray please.|Phones were down for {k} minutes, sorry"
    " for the delay.|Will chase on {w} if nothing heard.|Ramp {k} is still out of use.|Scanned, original "
    "with accounts."
)
CHAINS = [
    Chain(
        things=[
            "{person}",
            "^^2# ^^^",
            "JC-40###",
            "^^-7##-##",
            "{root} Motor Factors|{root} Autoparts|{root} Components|{root} Trade Spares",
        ],
        steps=[
            "{d} handover: {b} collected by its new owner {a}, both keys given.|{a} rang about a knocking noise. "
            "Drives {b}, will drop it in first thing.|Hi all, {a} is waiting in reception, car is the grey one, "
            "reg {b}.",
            "Job card {b} opened {d} for {a}. Road tested, fault confirmed. Estimate £{n}.|{a} is on the ramp "
            "now, book your time to {b}. Quoted £{n} all in.|Inspected {a}, needs more than a service. Raised {b}"
            " at £{n}.",
            "Stores issue {d}: 1 x {b} against {a}.|{a} finished, old unit was seized so fitted {b}. Test drive "
            "ok.|Can someone book {b} out to {a}? It's on the car already.",
            "{a} only comes from {b}, allow three days.|Goods in {d}. Delivery from {b}: six of {a}, one box "
            "dented.|We buy {a} from {b} now, trade terms agreed.",
        ],
        asks=[
            "What is the registration of {a}'s car?",
            "How much was the work on {a}'s car quoted at?|What's the job card number for the car {a} drives?",
            "Which part was fitted to {a}'s car?|What part did we use repairing the car that belongs to {a}?",
            "Who supplies the part we fitted to {a}'s car?|The part on {a}'s repair has failed. Which firm do we "
            "get it from?",
        ],
        compare="Whose repair was quoted higher, {a}'s or {b}'s?",
        updates="{d}: account for {a} is {b}.|Note added {d} on {a}, payment now {b}.|Spoke to accounts {d}, they "
        "have the bill for {a} as {b}.",
        states="in dispute|on instalments|overdue|with the insurer|on hold",
        latest="What is the latest on payment for the repair to {a}'s car?",
        mentions=[
            "{a} is blocking the wash bay, please move it.|Valet list {d}: {a}, inside only.",
            "Whoever has the paper copy of {a}, bring it back.|{a} was printed twice, bin the spare.",
            "Stock count {d}: label for {a} is unreadable.|Moved {a} to the top shelf.",
        ],
    ),
    Chain(
        things=[
            "BD-88###",
            "WC/24/###",
            "{person}",
            "{root} Auto Centre|{root} Garage|{root} Service Point|{root} Motorworks",
            "01632 96####",
        ],
        steps=[
            "Breakdown {a}, {d}: towed in off the bypass. Under warranty, claim {b} raised.|Recovery driver "
            "dropped off call-out {a}. Put it through warranty as {b}.|{b} is the warranty claim for roadside "
            "call {a}.",
            "Claim {a}, value £{n}, signed off by {b}.|{b} checked the photos for {a} on {d} and approved "
            "£{n}.|Re {a}: happy to authorise £{n}. Regards, {b}",
            "{a} is based at {b} from {d}.|Welcome to {a}, who has joined the team at {b}.|Post for {a} should go"
            " to {b}, that's their branch.",
            "{a} has a new line: {b}.|To reach {a} ring {b} and ask for service.|Directory change {d}, {a}, tel {b}.",
        ],
        asks=[
            "Which warranty claim came out of breakdown {a}?",
            "Who approved the warranty claim for breakdown {a}?|How much was approved under warranty after "
            "call-out {a}?",
            "Where does the person who approved the claim for breakdown {a} work?|Which branch is home to whoever"
            " authorised warranty on call-out {a}?",
            "What number do I ring for the branch of whoever approved the claim for breakdown {a}?|I need the "
            "phone number of the site where the approver of call-out {a}'s claim works.",
        ],
        compare="Which breakdown led to the larger warranty claim, {a} or {b}?",
        updates="Rota from {d}: {a} is on {b}.|{d} - {a} has swapped to {b}.|As of {d} please put {a} down for {b}.",
        states="earlies|lates|weekends|split shifts|nights",
        latest="What shift is the approver of the claim for breakdown {a} on, going by the latest rota?",
        mentions=[
            "The portal timed out while I had {a} open.|Photos for {a} are archived.",
            "{a} left a jacket in the canteen.|Thanks to {a} for the cake on {d}.",
            "Fire drill at {a} went fine.|{a} wants more seat covers.",
        ],
    ),
]
