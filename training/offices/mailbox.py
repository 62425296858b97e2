"""A hardware company's shared mailbox."""

from .shared import Office

LINKS = {
    "customer ticket": (
        "From: {staff}\nDate: {date}\nSubject: unhappy customer\n\nHi all, {customer} say their unit "
        "{fault}. Logged as {ticket}. Can someone look today?|"
        "From: {staff}\nDate: {date}\nSubject: Re: call this morning\n\nfyi I raised {ticket} for "
        "{customer}, the thing {fault} again|"
        "From: helpdesk@tessel.example\nSubject: We got your request\n\nHello {customer}, thanks for "
        "writing in. Your reference is {ticket}."
    ),
    "ticket sku": (
        "From: {staff}\nDate: {date}\nSubject: Re: {ticket}\n\nGot a photo of the label at last, it's "
        "a {sku}.\n> which model do they have?|"
        "From: {staff}\nDate: {date}\nSubject: bench results\n\nThe box that came back under {ticket} "
        "is a {sku}. Reproduced first try.|"
        "From: {staff}\nDate: {date}\nSubject: Fwd: logs\n\nLogs on {ticket} identify the device as "
        "{sku}, not what sales told us."
    ),
    "sku address": (
        "From: {staff}\nDate: {date}\nSubject: Re: who owns this?\n\nAnything on {sku} goes to "
        "{address}, they maintain it.|"
        "From: {address}\nDate: {date}\nSubject: handover done\n\nWe look after {sku} from here on. "
        "Send us your bugs.|"
        "From: {staff}\nDate: {date}\nSubject: routing\n\nEscalations for {sku} should be mailed to "
        "{address} please, not me."
    ),
    "address lead": (
        "From: {lead} <{address}>\nSubject: hello\n\nQuick intro: I run the team behind this address. "
        "Drop by any time.|"
        "From: {staff}\nDate: {date}\nSubject: Re: list owners\n\n{address} is headed by {lead}.|"
        "From: {staff}\nDate: {date}\nSubject: Re: no reply??\n\nIf {address} goes quiet, ping {lead}, "
        "who manages that group."
    ),
    "ticket hours": (
        "From: {staff}\nDate: {date}\nSubject: timesheets\n\nWe sank {hours} into {ticket}. Ouch.|"
        "From: {staff}\nDate: {date}\nSubject: Re: effort on {ticket}\n\nComes to {hours} all told."
    ),
    "sku build*": (
        "From: {staff}\nDate: {date}\nSubject: release\n\nFirmware {build} is out for {sku}.|"
        "From: {staff}\nDate: {date}\nSubject: {sku} update\n\nJust pushed {build} to the fleet, shout "
        "if anything breaks."
    ),
}
DEAD_ENDS = (
    "From: {staff}\nDate: {date}\nSubject: Automatic reply: {ticket}\n\nI'm away until Monday.|"
    "From: {staff}\nDate: {date}\nSubject: photo shoot\n\nAnyone got a clean {sku} we can borrow?|"
    "From: {staff}\nDate: {date}\nSubject: cards\n\nAdd {customer} to the holiday list pls|"
    "From: postmaster@tessel.example\nSubject: quota\n\n{address} is nearly full.|"
    "From: {staff}\nDate: {date}\nSubject: cake\n\nIt's {lead}'s birthday, kitchen at 3."
)
ASIDES = (
    "Sorry for the slow reply, I was travelling.|"
    "I'm out on Friday but {staff} can cover.|"
    "Let's go over it at standup.|"
    "Separately, expenses are due in {n} days.|"
    "Looping in {staff} for visibility.|"
    "Please don't forward this outside the company.|"
    "Happy to jump on a call if that's easier."
)
QUESTIONS = [
    (2, "ticket sku", "", ("Which model is {} about?")),
    (5, "customer ticket sku", "", ("What model is giving {} trouble?|Which product did {} complain about?")),
    (
        6,
        "customer ticket sku address",
        "",
        (
            "Where do I mail the team that maintains the device {} reported?|"
            "What's the escalation address for the product {} had trouble with?"
        ),
    ),
    (
        6,
        "customer ticket sku address lead",
        "",
        (
            "Who runs the team responsible for the device {} complained about?|"
            "Who manages the maintainers of {}'s faulty product?"
        ),
    ),
    (3, "customer ticket hours", "comparison", ("Did we spend longer on the problem at {} or the one at {}?")),
    (3, "customer ticket sku build", "latest", ("What's the newest firmware for the device {} reported?")),
]


def build(seed):
    o = Office("mailbox", seed)
    cases = [
        {
            "customer": o.named("Dental|Foods|Logistics|Studios|Labs"),
            "ticket": o.code("T-4####"),
            "sku": o.code("vx-###-r#"),
            "address": o.code(o.pick("fw|hw|qa|eng") + ".team###@tessel.example"),
            "lead": o.person(),
            "hours": o.code("1## hours"),
            "build": o.code("v4.#.##"),
            "fault": o.pick("keeps rebooting|drops off wifi|runs hot|shows a blank screen"),
        }
        for _ in range(42)
    ]
    o.fill(cases, LINKS, lambda: o.code("v4.#.##"), DEAD_ENDS, ASIDES, long=0.0)
    o.ask(QUESTIONS)
    return o
