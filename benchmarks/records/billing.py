"""A software vendor's sales and billing."""

from .shared import Chain

ASIDES = (
    "Sent from my phone.|Month end closes {w}, so be quick.|CRM sync is {k} hours behind again.|I'm out "
    "on {w}, ask the team channel.|Logged for audit.|There are {k} more of these in the queue."
)
CHAINS = [
    Chain(
        things=[
            "{root} Logistics|{root} Health|{root} Labs|{root} Foods",
            "SO-71###",
            "INV-2024-3###",
            "{mail}#@pay.example",
            "{person}",
        ],
        steps=[
            "Closed won! {a} signed on {d}, order {b}.|Order {b}: annual subscription for {a}, net 30.|Thanks for"
            " choosing us, {a}. Your order number is {b}.",
            "Invoice {b} issued {d} for order {a}. Total ${n}.|billed {a} today, ${n}, see {b}|{a} is "
            "provisioned, so finance raised {b} for ${n}.",
            "From: {b} Date: {d} We are querying {a}, the seat count looks wrong.|{a} was challenged in a mail "
            "from {b}, they say tax is off.|Query on {a} came in via {b}, wants a breakdown.",
            "Contact updated: {b}, payables, {a}.|{a} is the shared mailbox that {b} runs.|Spoke to {b} on {d}, "
            "who says to write to them at {a}.",
        ],
        asks=[
            "What is the order number for {a}?",
            "How much did we invoice {a}?|Which invoice covers the {a} order?",
            "From which address was the invoice for {a} queried?|What email address challenged our bill to {a}?",
            "What is the name of the person who queried the invoice for {a}?|Who is behind the mailbox that "
            "challenged the bill for the {a} order?",
        ],
        compare="Who was invoiced more, {a} or {b}?",
        updates="Collections {d}: {a} is {b}.|{d}, marked {a} as {b}.|As of {d} the ledger shows {a} {b}.",
        states="part paid|on hold|promised for Friday|with the agency|under review",
        latest="What is the most recent collection status of the invoice for {a}?",
        mentions=[
            "{a} shows twice on the dashboard, display bug only.|Signed PDF for {a} is filed.",
            "Logo is blurry on {a}.|Re-exported {a} for the auditors.",
            "Auto-reply received from {a}.|{a} unsubscribed from the newsletter.",
        ],
    ),
    Chain(
        things=[
            "TKT-5####",
            "Q-19###",
            "^^^-ENT-##",
            "{person}",
            "{root} House|{root} Tower|{root} Court|{root} Works",
        ],
        steps=[
            "Ticket {a}: customer wants an upgrade. Sales sent quote {b}.|Closing {a}, pricing went out as {b} on"
            " {d}.|{b} drafted in answer to {a}, they have hit their user cap.",
            "Quote {a}: one year of {b}, ${n}.|Deal desk cleared {a} on {d}. Single line, {b} at ${n}.|for {a} i "
            "used sku {b}, comes to ${n} after discount",
            "{b} is product manager for {a}.|Roadmap questions on {a} go to {b}, who owns it.|{d}: {b} takes "
            "charge of {a}.",
            "{a} works out of {b}, second floor.|Desk booked permanently for {a} at {b}.|Ship the laptop for {a} "
            "to their office, {b}.",
        ],
        asks=[
            "Which quote was sent for ticket {a}?",
            "What product did we quote in reply to {a}?|How much did we quote the customer on ticket {a}?",
            "Who owns the product quoted for ticket {a}?|Which product manager looks after what we offered in {a}?",
            "Which office is the owner of the product quoted for {a} in?|Where does the manager of the product we"
            " offered on ticket {a} work?",
        ],
        compare="Which ticket led to the bigger quote, {a} or {b}?",
        updates="Price book {d}: discount cap on {a} is {b}.|From {d} reps may take up to {b} off {a}.|{d} pricing "
        "call set the maximum discount for {a} at {b}.",
        states="5%|10%|12%|15%|20%",
        latest="What is the latest discount cap on the product quoted for ticket {a}?",
        mentions=[
            "Fixed a typo in the footer of {a}.|The link to {a} was opened on {d}.",
            "{a} needs a new screenshot in the deck.|Demo tenant for {a} was reset.",
            "{a} has finished security training.|Happy work anniversary, {a}!",
        ],
    ),
]
