# An insolvency practice: creditors' claims, estates, rulings and the authorities they follow.
staffed: false
linked: true
things: {claim: POD-9999|99/^^/999, estate: company 0.7, case: citation 0.6, judge: person 0.85, creditor: company 0.8, staff: person 0.9}
roles: {cited: case, ip: staff, clerk: staff, boss: staff}
aliases: {staff: {mail: address}}
lists:
  debt: [rent arrears // unpaid rent, goods supplied, an overdraft, haulage // freight charges, plant hire, legal fees, royalties]
  rank: [secured, unsecured, preferential, contingent, subordinated]
  trade: [brewery, printer, shipyard, dairy, foundry, travel agent, builder]
  point: [set-off, retention of title, wrongful trading, late proofs, floating charges, undervalue sales]
  court: [Companies List, Appeal Chamber, Mercantile Bench, Northern Registry]
  room: [Chancery House, Minster Court, Exchange Row, The Annexe]
  topic: [The bond schedule, Gazette advertising, Time recording, The proxy register]
  remark: [stands adjourned, was noted without objection, remains outstanding, is to be circulated]
records:
  claim:
    about: claim
    texts:
      - "By proof {claim}, {creditor} claims {amount} from {estate} for {debt}, ranking as {rank}. Examined by {clerk}."
      - "Proof: {claim}\nCreditor: {creditor}\nDebtor: {estate}\nFor: {debt}\nSum: {amount}\nClass: {rank}\nExaminer: {clerk.mail}"
      - "From: {clerk.mail}\nI have examined {claim}: {creditor} against {estate}, {amount} for {debt}. It is {rank}."
  co:
    about: estate
    texts:
      - "{estate}, a {trade} of {city}, was wound up by the judgment in {case}. {ip} is liquidator."
      - "Debtor: {estate}\nTrade: {trade}, {city}\nWinding-up judgment: {case}\nLiquidator: {ip.mail}"
      - "Notice is given that {ip} was appointed liquidator of {estate} ({trade}, {city}) under {case}."
  case:
    about: case
    texts:
      - "In {case}, Judge {judge} ruled on {point}, following {cited}. Costs were fixed at {amount}."
      - "Law report digest: {case}\nBefore: {judge}\nIssue: {point}\nFollowed: {cited}\nCosts: {amount}"
      - "Read {case} on {point}. {judge} gave judgment, relied on {cited} and awarded {amount} in costs."
  judge:
    about: judge
    texts: ["Judge {judge} has sat in the {court} at {city} for {n} years.", "{judge} | {court} | sits at {city} | {n} years on the bench"]
  cred:
    about: creditor
    texts: ["{creditor}, creditor, takes notices at {city}. Our contact partner is {staff}.", "Creditor: {creditor}\nNotices to: {city}\nContact partner: {staff.mail}"]
  dir:
    about: staff
    texts: ["{staff} ({staff.mail}) is at {room} on extension {n}, and answers to {boss}.", "{staff} | {staff.mail} | {room} | ext {n} | manager {boss.mail}"]
  div:
    about: estate
    revised: true
    texts: ["Report of {date} by {staff}: {estate} should pay a dividend of {n}%.", "{date} | {estate} | dividend forecast {n}% | author {staff.mail}"]
filler: ["{topic} {remark}.", "At {room}: {topic} {remark}.", "A note on {point} {remark}."]
noise: ["The {court} will not sit on {weekday}.", "{other_staff} leads a seminar on {point}."]
questions:
- {path: [claim], answer: amount, texts: ["How much is claimed in {claim}?", "What sum is proved under {claim}?"]}
- {path: [case], answer: judge, texts: ["Who decided {case}?", "Which judge heard {case}?"]}
- {path: [claim, estate>co], answer: ip, texts: ["Who is liquidator for the {rank} claim for {debt}?", "Who is winding up the debtor on the {rank} proof for {debt}?"]}
- {path: [case, cited>case], answer: point, texts: ["What was at issue in the case that {case} followed?", "{case} relies on an authority. What is it about?"]}
- {path: [co, estate>claim.estate], answer: creditor, texts: ["Who is claiming against the {city} {trade}?", "Which creditor lodged a proof against the {trade} in {city}?"]}
- {path: [claim, estate>co, case>case], answer: judge, texts: ["Which judge wound up the debtor in {claim}?", "Who gave the winding-up judgment behind {claim}?"]}
- {path: [claim, estate>co, ip>dir], answer: n, texts: ["{claim} was rejected. What is the liquidator's extension?", "Extension of the liquidator of the debtor in {claim}?"]}
- {path: [claim, creditor>cred, staff>dir], answer: room, texts: ["Where is the contact partner for the {rank} creditor claiming {debt}?", "Which office looks after the creditor with the {rank} claim for {debt}?"]}
- {path: [claim, clerk>dir, boss>dir], answer: n, texts: ["Extension of the manager of whoever examined {claim}?", "{claim} was mishandled. What extension is the examiner's boss on?"]}
- {path: [co, case>case, judge>judge], answer: court, texts: ["Which court wound up the {city} {trade}?", "In what court is the judge who wound up the {trade} in {city}?"]}
- {path: [co, case>case, cited>case], answer: amount, texts: ["What were the costs in the precedent for winding up {estate}?", "Costs in the case followed by the judgment against {estate}?"]}
- {path: [case, cited>case, judge>judge], answer: city, texts: ["Where does the judge of the authority followed in {case} sit?", "{case} rests on a precedent. In which city is its judge?"]}
- {path: [claim, estate>co, case>case, judge>judge], answer: court, texts: ["Which court wound up the debtor in {claim}?", "Court of the judge who gave the judgment against {claim}'s debtor?"]}
- {path: [claim, estate>co, case>case, cited>case], answer: point, texts: ["What issue did the precedent for winding up {claim}'s debtor decide?", "The debtor in {claim} was wound up. What was the case followed about?"]}
- {path: [claim, estate>co, ip>dir, boss>dir], answer: room, texts: ["Where is the manager of the liquidator on the {rank} claim for {debt}?", "The {rank} proof for {debt} is contested. Office of the liquidator's boss?"]}
- {path: [co, case>case, cited>case, judge>judge], answer: n, texts: ["How long has the judge sat whose ruling was followed against the {city} {trade}?", "Years on the bench of the judge of the precedent for winding up the {city} {trade}?"]}
- {path: [case, cited>case, cited>case, judge>judge], answer: court, texts: ["{case} follows a case that follows another. Which court decided that one?", "Court of the judge two authorities back from {case}?"]}
- {path: [claim, estate>co], answer: trade, texts: ["Were the debtors in {claim} and {claim2} in the same trade?", "What businesses are {claim} and {claim2} against?"]}
- {path: [co, case>case], answer: amount, texts: ["Were costs higher in winding up {estate} or {estate2}?", "Compare costs in the judgments against {estate} and {estate2}."]}
- {path: [div, staff>dir], answer: room, pick: latest, texts: ["Where does the author of the latest report on {estate} work?", "Office of whoever last forecast {estate}'s dividend?"]}
- {path: [claim, estate>div], answer: n, pick: latest, texts: ["What dividend can {claim} now expect?", "Latest dividend forecast for the debtor in {claim}?"]}
- {path: [co, estate>div], answer: n, pick: earliest, texts: ["First dividend forecast for the {city} {trade}?", "What was the {trade} in {city} originally expected to pay?"]}
