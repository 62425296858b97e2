# The expenses desk of a consultancy: claims, cost centres, approvers and their mail addresses.
things:
  claim: "EXP-999999|ER99-9999"
  centre: "CC-9999|9999.^^ 0.5"
  mailbox: address 0.3
  approver: person
  office: "<Word> House|<Word> Court 0.7"
  batch: "PAYRUN_99^99"
lists:
  item: [taxi fares, a hotel stay, a client dinner, rail tickets, a conference fee, airport parking, visa fees]
  occasion: [sales pitch, site audit, trade fair, training course, project kick-off]
  activity: [market research, tax advisory, recruitment, field engineering, public relations, data services, legal support]
  grade: [associate director, senior manager, partner, finance controller, head of practice]
  bank: [Quillon Bank, Marrowgate Trust, Eldersea Savings, Norrith Commercial]
  topic: [The mileage rate, Receipt scanning, The per diem table, VAT recovery, The corporate card scheme, Month-end accrual]
  remark: [is unchanged this quarter, is explained in the travel policy, will be reviewed in April, raised a few queries, now sits with shared services]
records:
  claim:
    about: claim
    texts:
      - "Claim {claim}: {amount} for {item} at the {occasion} in {city}, charged to cost centre {centre}."
      - "Expense: {item}\nOccasion: {occasion}, {city}\nTotal: {amount}\nClaim no.: {claim}\nCost centre: {centre}"
      - "Hi, please charge cost centre {centre} with {amount} for {item} from the {city} {occasion}. Receipts are attached to claim {claim}. Thanks!"
  routing:
    about: centre
    texts:
      - "Cost centre {centre} covers {activity}. Its claims go to {mailbox} for approval."
      - "route cost_centre={centre} activity=\"{activity}\" approver={mailbox}"
      - "From: {mailbox}\nSubject: approvals\n\nI am the approver for cost centre {centre} ({activity}), so send its claims to me."
  directory:
    about: mailbox
    texts:
      - "{approver} <{mailbox}>, extension {n}"
      - "Mail address: {mailbox}\nName: {approver}\nExtension: {n}"
      - "The address {mailbox} belongs to {approver}, on extension {n}."
  staff:
    about: approver
    texts:
      - "{approver} has the grade of {grade} and works at {office}."
      - "| {approver} | grade: {grade} | office: {office} |"
      - "At {office} we welcome {approver}, who joins at {grade} grade."
  premises:
    about: office
    texts: ["Our {office} office is in {city} and has {n} desks.", "Office: {office}\nCity: {city}\nDesks: {n}"]
  budget:
    about: centre
    revised: true
    texts: ["On {date} the travel budget of cost centre {centre} was set at {amount}.", "{date} | travel budget | {centre} | {amount}"]
  reimbursement:
    about: claim
    texts: ["Payment run {batch} reimbursed claim {claim}.", "claim={claim} status=REIMBURSED payment_run={batch}"]
  remittance:
    about: batch
    texts: ["{bank} sent payment run {batch} on {date}.", "Payment run: {batch}\nBank: {bank}\nSent: {date}"]
filler: ["{topic} {remark}.", "Finance said on {weekday} that it {remark}.", "{topic} {remark}; ask {colleague} for details."]
noise: ["Claims for {item} need an itemised receipt and a cost centre.", "Approvers: the payment run closes at noon on {weekday}.", "Finance newsletter, {date}. {topic} {remark}."]
questions:
  - {path: [claim], answer: centre, texts: ["Which cost centre was claim {claim} charged to?", "{claim} cost centre"]}
  - {path: [claim, centre>routing], answer: mailbox, texts: ["Which address approves for the cost centre of claim {claim}?", "Which address approves the claim for {item} at the {occasion} in {city}?"]}
  - {path: [claim, centre>routing, mailbox>directory], answer: approver, texts: ["What is the name of the approver for the cost centre that claim {claim} was charged to?", "Who owns the address that approves for the cost centre charged with {item} at the {city} {occasion}?"]}
  - {path: [claim, centre>routing, mailbox>directory, approver>staff], answer: grade, texts: ["What grade is the person whose address approves for the cost centre of claim {claim}?", "What is the grade of the approver for the cost centre charged with {item} at the {occasion} in {city}?"]}
  - {path: [routing, mailbox>directory, approver>staff, office>premises], answer: city, texts: ["In which city is the office of the person who approves claims for cost centre {centre}?", "City of the office where the {centre} approver works?"]}
  - {path: [claim, claim>reimbursement, batch>remittance], answer: bank, texts: ["Which bank sent the payment run that reimbursed {item} at the {occasion} in {city}?", "There was a claim for {item} from the {city} {occasion}. Which bank sent its payment run?"]}
  - {path: [remittance, batch>reimbursement.batch, claim>claim, centre>routing], answer: activity, texts: ["{bank} sent a payment run on {date}. What does the cost centre of the claim it reimbursed cover?", "What activity does the cost centre cover whose claim was reimbursed in the run that {bank} sent on {date}?"]}
  - {path: [claim, centre>routing, mailbox>directory], answer: approver, texts: ["Do claims {claim} and {claim2} go to the same person for approval?", "Name the approvers for the cost centres of {claim} and {claim2}."]}
  - {path: [reimbursement, batch>remittance], answer: date, texts: ["Which claim's payment run was sent first, {claim} or {claim2}?", "Was the payment run for {claim} sent before the one for {claim2}?"]}
  - {path: [claim, centre>budget], answer: amount, pick: latest, texts: ["What is the latest travel budget of the cost centre that claim {claim} was charged to?", "What is the current travel budget of the cost centre charged with {item} at the {city} {occasion}?"]}
  - {path: [claim, centre>budget], answer: amount, pick: earliest, texts: ["What was the first travel budget set for the cost centre of claim {claim}?", "What was the earliest travel budget of the cost centre charged with {item} at the {occasion} in {city}?"]}
