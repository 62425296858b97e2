# The mail archive of a university grants office: proposals, awards, subawards and ethics approvals.
staffed: false
things: {prop: P99-9999|SP999999, uid: ~~~99@<word>.example|~<word>@campus.example 0.5, name: person, award: 9^99^^999999-99|^^^-9999999, funder: <Family> Foundation|<Word> Research Council 0.6, irb: IRB-99-999, unit: <Family> Institute|<Word> Centre 0.7}
roles: {pi: uid, copi: uid, officer: uid, head: uid}
lists:
  field: [peat hydrology // water in bogs, infant sleep // how babies rest, dialect loss // vanishing accents, bridge fatigue // ageing viaducts, pollinator decline // disappearing bees, asthma triggers // causes of wheezing]
  scheme: [pilot // small exploratory, fellowship // personal, consortium // multi-partner, renewal // continuation]
  review: [exempt, expedited, full board]
  topic: [Effort reporting, The sponsor portal, Cost sharing, The overhead policy, Closeout]
  remark: [is with the dean, changes next term, came up in the audit, needs a new form]
records:
  routing:
    about: prop
    texts:
      - "From: {pi}\nTo: {other_uid}\nCc: {copi}\nSubject: {prop}\n\nMy {scheme} bid on {field} was funded as {award}! Co-I in cc. The earlier try, {other_prop}, is dead."
      - "From: {other_uid}\nTo: osp@campus.example\nSubject: Re: {field} ({scheme})\n\n{prop} became {award}, not {other_award}.\n\n> PI: {pi}\n> Co-I: {copi}"
  setup:
    about: award
    texts:
      - "From: {officer}\nTo: {other_uid}\nSubject: NoA {award}\n\nI will administer this. Sponsor is {funder}; no spending until {irb} clears."
      - "From: osp@campus.example\nTo: {other_uid}\nSubject: Fwd: new account\n\n> {funder} / {award} / protocol {irb}\n> Administered by {officer}, previously {other_uid}"
  terms:
    about: funder
    texts:
      - "From: {other_uid}\nTo: osp@campus.example\nSubject: F&A\n\nUnlike {other_funder}, {funder} caps indirects at {n}%."
      - "From: osp@campus.example\nTo: {other_uid}\nSubject: Re: {funder}\n\nF&A is {n}%.\n\n> Can I reuse the budget from {other_prop}?"
  ethics:
    about: irb
    texts:
      - "From: irb@campus.example\nTo: {other_uid}\nSubject: Determination\n\n{irb} (replaces {other_irb}): {review}, {n} subjects."
      - "From: {other_uid}\nTo: {other_uid}\nSubject: Re: {irb}\n\nIt went {review}; enrol up to {n}.\n> {other_name} asked for news"
  directory:
    about: uid
    texts:
      - "From: lookup@campus.example\nTo: {other_uid}\nSubject: Directory entry\n\ncn: {name}\nmail: {uid}\nou: {unit}\ndelegate: {other_name}"
      - "From: {uid}\nTo: {other_uid}\nSubject: Re: staff list\n\n{name}, {unit}. I left {other_unit} last year.\n> Please confirm your entry."
  school:
    about: unit
    texts:
      - "From: {head}\nTo: {other_uid}\nSubject: Sign-off\n\nI now chair {unit}, after {other_name}. Send forms to our {city} campus."
      - "From: {other_uid}\nTo: osp@campus.example\nSubject: Re: {unit}\n\n{city} campus. Chair is {head}.\n> Is it part of {other_unit}?"
  balance:
    about: award
    revised: true
    texts:
      - "From: ledger@campus.example\nTo: {other_uid}\nSubject: Statement {date}\n\n{award} unobligated: {amount}"
      - "From: {other_uid}\nTo: {other_uid}\nSubject: Re: {award}\n\n{amount} unspent on {date}.\n> Balance, please?"
  nag: {about: award, times: [0, 2], texts: ["From: osp@campus.example\nTo: {other_uid}\nSubject: Overdue\n\nCertify effort on {award} and {other_award}.", "From: {other_uid}\nTo: {other_uid}\nSubject: Re: poster\n\nYes, cite {award}.\n> Do we thank the sponsor?"]}
filler: ["{topic} {remark}.", "{colleague} tells me it {remark}."]
noise: ["From: osp@campus.example\nTo: {other_uid}\nSubject: Grants bulletin\n\n{topic} {remark}.", "From: {other_uid}\nTo: {other_uid}\nSubject: Re: seminar\n\n{weekday}.\n> When is the talk on {field}?"]
questions:
  - {path: [routing], answer: award, texts: ["Which grant came out of {prop}?", "{prop} grant number"]}
  - {path: [routing, award>setup, funder>terms], answer: n, texts: ["How much overhead is allowed by the body paying for {prop}?", "What overhead does the backer of the {scheme} project on {field} allow?"]}
  - {path: [routing, award>setup, irb>ethics], answer: n, texts: ["How many volunteers may the {scheme} study of {field} recruit?", "How many participants does the ethics approval for the grant from {prop} permit?"]}
  - {path: [routing, award>setup, officer>directory], answer: name, texts: ["Who looks after the grant that resulted from {prop}?", "Who manages the money for the {scheme} project on {field}?"]}
  - {path: [routing, copi>directory, unit>school], answer: city, texts: ["Where is the department of the second investigator on {prop} located?", "In which town is the department of the co-applicant on the {scheme} study of {field}?"]}
  - {path: [routing, pi>directory, unit>school, head>directory], answer: name, texts: ["Who heads the department of the lead researcher on {prop}?", "Who runs the department of the person leading the {scheme} study of {field}?"]}
  - {path: [directory, uid>routing.pi, award>setup, funder>terms], answer: n, texts: ["What overhead can we charge the funder of the project that {name} leads?", "Overhead limit of whoever funds the study led by {name}?"]}
  - {path: [routing, award>balance], answer: amount, pick: latest, texts: ["How much money is left now for the {scheme} study of {field}?", "What remained at last count of the grant from {prop}?"]}
  - {path: [directory, uid>routing.pi, award>balance], answer: amount, pick: earliest, texts: ["What did the first statement show for the grant led by {name}?", "Earliest reported funds for the project {name} leads?"]}
  - {path: [routing, award>setup, irb>ethics], answer: review, texts: ["Did {prop} and {prop2} get the same level of ethical scrutiny?", "Compare the ethics routes of the grants from {prop} and {prop2}."]}
  - {path: [routing, pi>directory], answer: unit, texts: ["Are the leads of {prop} and {prop2} in one department?", "Where do the lead researchers of {prop} and {prop2} work?"]}
