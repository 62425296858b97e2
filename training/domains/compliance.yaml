# Investigations, filings and case citations.
staffed: true
things: {alert: code, employee: person 0.1, inquiry: code, entity: company 0.4, filing: code, precedent: citation 0.6, judge: person 0.5, mailbox: address 0.7}
lists:
  concern: [split invoices, undeclared gifts, backdated contracts, a sanctions match, round-sum transfers, bid rigging]
  stage: [gathering documents, at interviews, with outside counsel, paused, referred to the board, closed]
  team: [financial crime, internal audit, group legal, ethics, forensics]
records:
  hotline: {about: alert, texts: ["{alert}: {employee} reports {concern}. See {inquiry}.", "On {date} {employee} asked for a private word and described what looked like {concern}. {colleague} took a note, numbered {alert}, and judged the account credible enough to open {inquiry}.", "Book your hours to {inquiry} when you go through what {employee} sent about {concern} ({alert})."]}
  scope: {about: inquiry, texts: ["{inquiry}. Subject: {entity}. Lead: {mailbox}. Disclosed in {filing}.", "The terms of reference for {inquiry} were settled on {date}. It will examine {n} months of dealings with {entity}. The authority has been told by way of {filing}, and evidence should go to the lead at {mailbox}.", "From: {mailbox}\nAs I am running {inquiry}, please keep all papers on {entity}. We promised as much in {filing}."]}
  update: {about: inquiry, revised: true, texts: ["{date} {inquiry}: {stage}", "The committee sat on {date} and heard from {colleague} that {inquiry} is {stage}.", "For the register of {date}, mark {inquiry} {stage}."]}
  diligence: {about: entity, texts: ["{entity}, incorporated in {city}.", "{colleague} has finished the background checks on {entity}. It has {n} shareholders and its registered seat is in {city}.", "The extract for {entity} had to come from its home registry in {city}."]}
  submission: {about: filing, texts: ["{filing}: exposure {amount}; relies on {precedent}.", "We lodged {filing} on {date}. It puts the sum involved at {amount} and argues, following {precedent}, that prompt disclosure should count in our favour.", "{colleague}, the figure of {amount} is right, but check the quotation from {precedent}, our only authority in {filing}."]}
  digest: {about: precedent, texts: ["{precedent}, per {judge}. Penalty {amount}.", "In {precedent} the court held that a written policy is no defence if nobody follows it. {judge}, giving judgment on {date}, imposed a penalty of {amount}.", "The seminar dwelt on why {judge} ordered as much as {amount} to be paid (see {precedent})."]}
  bench: {about: judge, texts: ["{judge} sits at {city}.", "After {n} years at the bar, {judge} was appointed to the commercial bench in {city}.", "Bundles for {judge} go to chambers in {city}."]}
  directory: {about: mailbox, texts: ["{mailbox}: {team}", "The address {mailbox} was set up on {date} for a member of {team}, with access to the evidence store.", "Charge the licence for {mailbox} to {team}, where its owner works."]}
  attest: {about: employee, times: [0, 2], texts: ["{employee} passed the whistleblowing course on {date}.", "Annual declaration from {employee}: nothing to report.", "{employee} asked {colleague} for the regulator's newsletter."]}
  triage: {about: alert, times: [0, 2], texts: ["Receipt of tip {alert} acknowledged on {date}.", "Access to {alert} is limited to {n} investigators.", "A duplicate of {alert} was deleted by {colleague}."]}
  costs: {about: inquiry, times: [0, 2], texts: ["Copying for investigation {inquiry}: {amount}.", "Room booked in {city} for {inquiry}.", "{colleague} has no conflict of interest in {inquiry}.", "{n} boxes filed under {inquiry}."]}
  vendor: {about: entity, times: [0, 2], texts: ["{entity} sent its company brochure on {date}.", "{entity} sponsored a conference in {city}.", "Invoice of {amount} from {entity} is in the queue."]}
  portal: {about: filing, times: [0, 2], texts: ["The regulator's portal timed out on {filing}.", "Citations in {filing} reformatted by {colleague}.", "Fee of {amount} paid for {filing}."]}
  library: {about: precedent, times: [0, 2], texts: ["{colleague} wants a copy of the ruling in {precedent}.", "{precedent} added to the case law reading list.", "The link to {precedent} is broken."]}
questions:
  - {path: [hotline], answer: concern, texts: ["{alert} about what", "What wrongdoing did {employee} allege?"]}
  - {path: [digest], answer: judge, texts: ["{precedent} judge", "Who decided {precedent}?"]}
  - {path: [hotline, scope], answer: entity, texts: ["company probed after {alert}", "Which business is the target of the investigation that {employee} set off?"]}
  - {path: [scope, hotline], answer: employee, texts: ["whistleblower behind {filing}", "Whose tip started the investigation into {entity}?"]}
  - {path: [submission, digest], answer: amount, texts: ["fine in the case {filing} cites", "How large was the fine in the ruling on which {filing} rests?"]}
  - {path: [hotline, scope, diligence], answer: city, texts: ["{alert} target registered where", "Where is the company investigated after {employee}'s tip domiciled?"]}
  - {path: [hotline, scope, directory], answer: team, texts: ["{alert} investigator's dept", "In which department is the person heading the probe that {employee} set off?"]}
  - {path: [hotline, scope, submission], answer: precedent, texts: ["case law we cited over {alert}", "Which ruling is cited in the report to the regulator on the probe that followed {employee}'s tip?"]}
  - {path: [hotline, scope, submission, digest], answer: judge, texts: ["judge in the case cited over {alert}", "Who decided the case cited in the disclosure of the probe that {employee} set off?"]}
  - {path: [scope, submission, digest, bench], answer: city, texts: ["{inquiry} precedent, judge's court?", "Where is the judge based whose ruling is cited in the disclosure about {entity}?"]}
  - {path: [update], answer: stage, pick: latest, texts: ["{inquiry} status now", "Where does {inquiry} stand at present?"]}
  - {path: [hotline, update], answer: stage, pick: latest, texts: ["latest on {employee}'s tip", "What is the current state of the investigation opened after {alert}?"]}
  - {path: [scope, submission], answer: amount, texts: ["more at stake, {inquiry} or {inquiry2}?", "Was a larger sum reported to the regulator for {inquiry} or for {inquiry2}?"]}
