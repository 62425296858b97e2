# The mail archive of a relief charity: gifts, restricted funds, field projects and local partners.
staffed: false
things: {gift: G999999|don_%%%%%%, donor: person 0.2, fund: <Family> Memorial Fund|<Word> Appeal 0.5, project: ^^/99/999, partner: Fundación <Word>|Association <Word>|<Word> Self-Help Union 0.5, email: address 0.6, staff: person}
roles: {steward: email, liaison: email}
lists:
  source: [sponsored swim // swimming fundraiser, legacy // bequest, gala auction // charity ball, payroll match // employer top-up, choir concert // singing evening, share transfer // gift of stock]
  work: [boreholes // wells, school meals // feeding pupils, seed banks // seed stores, mobile clinics // travelling health care, flood shelters // storm refuges]
  team: [major gifts, programmes, supporter care, safeguarding]
  topic: [The winter mailing, The trustees' pack, Donor consent, The volunteer rota, The reserves policy]
  remark: [is nearly ready, goes to the board, needs kinder wording, is short of helpers]
records:
  receipt:
    about: gift
    texts:
      - "From: giving@relief.example\nTo: {other_email}\nSubject: Gift {gift}\n\nLovely news: £{amount} from {donor} ({source}, {city}), restricted to {fund}."
      - "From: {other_email}\nTo: {other_email}\nSubject: Re: {city} {source}\n\nCoded to {fund} as {gift}.\n\n> {donor} sent £{amount}. Does it go in {other_fund}?"
  care:
    about: donor
    texts:
      - "From: {steward}\nTo: {other_email}\nSubject: {donor}\n\nI look after this supporter, who has given for {n} years."
      - "From: {other_email}\nTo: giving@relief.example\nSubject: Fwd: portfolio\n\n> Supporter: {donor}\n> Years giving: {n}\n> Steward: {steward}"
  allocation:
    about: fund
    texts:
      - "From: trustees@relief.example\nTo: {other_email}\nSubject: Minute {n}\n\nResolved that {fund} shall pay for project {project}."
      - "From: {other_email}\nTo: {other_email}\nSubject: Re: {fund}\n\nIt all goes to {project}.\n\n> Anything spare for {other_project}?"
  brief:
    about: project
    texts:
      - "From: {other_email}\nTo: field@relief.example\nSubject: {project} under way\n\n{partner} will deliver the {work} in {n} villages."
      - "From: field@relief.example\nTo: {other_email}\nSubject: Fwd: MoU\n\n> {work} | {n} villages | {project} | partner {partner}"
  vetting:
    about: partner
    texts:
      - "From: {liaison}\nTo: {other_email}\nSubject: Due diligence\n\n{partner} are registered in {city}. I am their liaison."
      - "From: {other_email}\nTo: {other_email}\nSubject: Re: {partner}\n\nRegistered in {city}; our liaison is {liaison}.\n> Have we vetted them?"
  directory:
    about: email
    texts:
      - "From: people@relief.example\nTo: {other_email}\nSubject: Who's who\n\nWrite to {staff} in {team} at {email}."
      - "From: {email}\nTo: people@relief.example\nSubject: Re: directory\n\n{staff}, {team}.\n> Name and team, please."
  reach:
    about: project
    revised: true
    texts:
      - "From: field@relief.example\nTo: {other_email}\nSubject: Sitrep {date}\n\n{project} has reached {amount} people."
      - "From: {other_email}\nTo: {other_email}\nSubject: Re: {project}\n\n{amount} people reached at {date}.\n> Numbers for the newsletter?"
  photo: {about: fund, times: [0, 1], texts: ["From: {other_email}\nTo: {other_email}\nSubject: Leaflet\n\nAny photos for {fund}?", "From: {other_email}\nTo: {other_email}\nSubject: Re: web page\n\nFixed.\n> {fund} has a broken link"]}
filler: ["{topic} {remark}.", "{topic} {remark}, with thanks to {colleague}."]
noise: ["From: {other_email}\nTo: all@relief.example\nSubject: {weekday} round-up\n\n{topic} {remark}.", "From: {other_email}\nTo: {other_email}\nSubject: Re: gift shop\n\nGladly.\n> Can you cover {city} on {weekday}?"]
questions:
  - {path: [receipt], answer: donor, texts: ["Who gave {gift}?", "donor of {gift}"]}
  - {path: [receipt, donor>care, steward>directory], answer: staff, texts: ["Who looks after the supporter who gave {gift}?", "Name the steward of the donor behind the {source} in {city}."]}
  - {path: [receipt, fund>allocation, project>brief], answer: work, texts: ["What work is paid for by the fund that received {gift}?", "What will the money from the {source} in {city} provide?"]}
  - {path: [receipt, fund>allocation, project>brief, partner>vetting], answer: city, texts: ["Where is the partner registered that runs the project funded by {gift}?", "Where is the organisation registered that spends the gift from {donor}?"]}
  - {path: [allocation, project>brief, partner>vetting, liaison>directory], answer: staff, texts: ["Who is our liaison with the partner on the project that {fund} pays for?", "Who deals with the organisation delivering the work of {fund}?"]}
  - {path: [brief, partner>vetting, liaison>directory], answer: team, texts: ["Which team is our liaison in for the partner responsible for {work} in {n} villages?", "What team does the liaison for the partner on {project} belong to?"]}
  - {path: [brief, project>allocation.project, fund>receipt.fund], answer: donor, texts: ["Who gave to the fund that pays for {work} in {n} villages?", "Whose gift went to the fund behind {project}?"]}
  - {path: [receipt, fund>allocation, project>reach], answer: amount, pick: latest, texts: ["At the latest count, how many people has the project funded by {gift} reached?", "How many people has the project paid for by the {source} in {city} helped by now?"]}
  - {path: [allocation, project>reach], answer: amount, pick: earliest, texts: ["How many people were in the first report of the project {fund} pays for?", "Earliest reach of the project under {fund}?"]}
  - {path: [receipt, donor>care], answer: n, texts: ["Who has supported us longer, the donor of {gift} or of {gift2}?", "Compare years of giving for the donors of {gift} and {gift2}."]}
  - {path: [receipt, fund>allocation, project>brief], answer: partner, texts: ["Do {gift} and {gift2} end up with the same partner?", "Which partners run the projects funded by {gift} and {gift2}?"]}
