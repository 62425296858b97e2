# A chatty support mailbox.
staffed: true
things: {ticket: code, sender: address, user: person, client: company 0.3, bug: code 0.3, developer: person 0.7, manager: person 0.8}
lists:
  trouble: [blank exports, a login loop, doubled reminders, a frozen dashboard, vanishing attachments, garbled accents]
  plan: [Starter, Team, Business, Enterprise, Legacy]
  progress: [reproduced, in review, shipped, reopened, parked, waiting for QA]
  cause: [a stale cache, a time zone slip, an expired certificate, a race condition, a bad migration]
records:
  mail:
    about: ticket
    texts: ["[{ticket}] {sender}: {trouble}, see {bug}", "From: {sender}\nSubject: Re: {ticket}\n\nHi again! Still stuck with {trouble}, I'm afraid. Someone on chat said it's {bug}, if that means anything to you?", "Morning all, {sender} wrote in overnight about {trouble}. I've said sorry, opened {ticket} and hung it off {bug}. Coffee now."]
  signature:
    about: sender
    texts: ["{sender} = {user}", "Hello, {user} here. Could you use {sender} from now on? The old inbox is a swamp.", "Had a nice chat with {user} on {date} and sent the slides over to {sender} afterwards."]
  intro:
    about: user
    texts: ["{user} ({client}), seat added", "Hi folks, I'm {user} and I've just started at {client}. Be gentle!", "{colleague} bumped into {user} at the meetup, who is with {client} these days and says hello."]
  deal:
    about: client
    texts: ["{client}: {plan}, AM {manager}", "Good news, {client} signed for {plan} at {amount} a year! {manager} will look after them.", "{manager}, since {client} are yours, could you tell them that their {plan} subscription renews on {date}?"]
  triage:
    about: bug
    texts: ["{bug}: {cause}. -> {developer}", "Well, that was a fun afternoon. {bug} comes down to {cause}, and {developer} has volunteered to patch it.", "{developer} is skipping the demo to deal with {cause} (that's {bug}, for anyone counting)."]
  update:
    about: bug
    revised: true
    texts: ["{date} {bug} {progress}", "Quick one, {date}: {bug} is now {progress}. Will shout if that changes.", "At the stand-up on {date}, {colleague} moved {bug} over to {progress}."]
  desk:
    about: developer
    texts: ["{developer}, eng, {city}", "{developer} works out of {city}, so mind the clock when you ping.", "If you're ever in {city}, {developer} is based there and knows the good lunch places."]
  nudge: {about: ticket, times: [0, 2], texts: ["Thanks for getting in touch! Your problem is logged as {ticket} and a human will be along soon.", "How did we do on {ticket}? The survey takes {n} seconds.", "{colleague}, I tagged {ticket} by mistake, ignore me.", "Any news on a fix for {ticket}? Just tidying the queue."]}
  bounce: {about: sender, times: [0, 2], texts: ["Auto-reply from {sender}: away until {date}.", "{sender} has unsubscribed from company news.", "Password link sent to {sender}, who found it in spam.", "Mail to {sender} was delayed by {n} minutes."]}
  smalltalk: {about: user, times: [0, 2], texts: ["{user} would love a dark mode. Wouldn't we all.", "{user} joined the webinar on reporting bugs and asked for the recording.", "Stickers are on their way to {user}, courtesy of {colleague}."]}
  billing: {about: client, times: [0, 2], texts: ["{client} want their VAT number on invoices, please.", "Are we allowed to put the {client} logo on the pricing plans page?", "{client} paid {amount} on {date}. Thanks for chasing, {colleague}!"]}
  aside: {about: bug, times: [0, 2], texts: ["Does anyone have a better screenshot for {bug}?", "I gave {bug} a clearer title, hope nobody minds.", "{bug} has {n} watchers, all of them keen on a fix."]}
  banter: {about: developer, times: [0, 2], texts: ["{developer} fixed the coffee machine. Hero.", "{developer} is interviewing engineers with {colleague} on {weekday}.", "Has {developer} still got my charger?"]}
questions:
  - {path: [mail], answer: trouble, texts: ["What's {ticket} about?", "What went wrong for {sender}?"]}
  - {path: [deal], answer: plan, texts: ["Which tier is {client} on?", "{client} package"]}
  - {path: [mail, signature], answer: user, texts: ["Name of whoever raised {ticket}?", "What's the {ticket} reporter called?"]}
  - {path: [signature, mail], answer: trouble, texts: ["What's broken for {user}?", "What did {user} complain about?"]}
  - {path: [mail, triage], answer: developer, texts: ["Who's fixing {ticket}?", "engineer on {sender}'s problem"]}
  - {path: [intro, deal], answer: manager, texts: ["Who's our rep for {user}'s firm?", "sales contact for {user}"]}
  - {path: [mail, signature, intro], answer: client, texts: ["Which company is {ticket} from?", "{ticket} reporter's employer"]}
  - {path: [signature, mail, triage], answer: cause, texts: ["Why is the app playing up for {user}?", "root cause of {user}'s issue"]}
  - {path: [mail, signature, intro, deal], answer: plan, texts: ["Which tier is the {ticket} customer on?", "What package does the firm behind {ticket} pay for?"]}
  - {path: [signature, mail, triage, desk], answer: city, texts: ["Where's the engineer on {user}'s problem?", "Which office is fixing {user}'s issue?"]}
  - {path: [mail, update], answer: progress, pick: latest, texts: ["Where are we now with the fix for {ticket}?", "latest on the defect {sender} hit"]}
  - {path: [signature, mail, update], answer: progress, pick: latest, texts: ["Is {user}'s problem fixed yet?", "current state of {user}'s bug"]}
  - {path: [intro, deal], answer: plan, texts: ["Are {user} and {user2} on the same tier?", "Same package for {user}'s firm and {user2}'s?"]}
