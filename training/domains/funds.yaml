# A fund administrator's company secretariat: filings, subsidiaries, funds, auditors and directors.
things: {filing: "9999999-99-999999|F99/^^/9999", subsidiary: "<Word> Holdco S.à r.l.|<Word> Bidco Ltd|<Word> Propco B.V. 0.15", fund: "<Word> Capital Fund II|<Word> Income Partners|<Word> Growth SICAV 0.65", auditor: "<Family> <Word> LLP|<Word> Audit 0.6", partner: person, director: person 0.6, isin: "XS9999999999|LU9999999999"}
roles: {chair: director}
lists:
  form: [annual return, change of registered office // change of address, notice of share allotment // share issue, charge registration, notice of capital reduction // capital cut]
  business: [wind farms, student housing, cold storage, toll roads, fibre networks, care homes]
  strategy: [infrastructure debt, buy-outs, secondaries, real assets, special situations]
  career: [barrister, bond trader, tax inspector, civil engineer, central banker]
  topic: [The beneficial ownership register, The board calendar, Auditor rotation, The capital call template, Substance testing]
  remark: [was noted without comment, is carried to the next meeting, needs counsel's opinion, is up to date, was raised by the depositary]
records:
  filing:
    about: filing
    texts:
      - "The {city} registry acknowledges the {form} of {subsidiary}, received {date}, under number {filing}."
      - "ACCESSION: {filing}\nFORM: {form}\nFILER: {subsidiary}\nREGISTRY: {city}\nFILED: {date}"
      - "Lodged the {form} for {subsidiary} in {city} on {date}. Receipt is {filing}, same fee as {other_filing}."
  entity:
    about: subsidiary
    texts:
      - "{subsidiary}, which holds {business}, is wholly owned by {fund}. Its sole director is {director}."
      - "| {subsidiary} | {business} | parent: {fund} | director: {director} |"
      - "Resolved, that {fund} as shareholder appoint {director} to the board of {subsidiary} ({business}), in place of {other_director}."
  prospectus:
    about: fund
    texts: ["{fund} invests in {strategy}. Its board is chaired by {chair}, and {auditor} audits it. Units trade as {isin}.", "ISIN: {isin}\nFund: {fund}\nStrategy: {strategy}\nChair: {chair}\nAuditor: {auditor} (previously {other_auditor})"]
  engagement:
    about: auditor
    texts: ["Opinions from {auditor} are signed in {city} by {partner}.", "From: {partner}\nSubject: engagement letter\n\nI will be signing partner on all your audits at {auditor}, working from {city}."]
  licence:
    about: partner
    texts: ["{partner} has been a registered auditor for {n} years.", "Audit register | {partner} | in good standing | {n} years"]
  declaration:
    about: director
    texts: ["A former {career}, {director} lives in {city} and declares {n} other board seats.", "Director: {director}\nResidence: {city}\nFormerly: {career}\nOther boards: {n}\nAlternate: {other_director}"]
  nav:
    about: isin
    revised: true
    texts: ["{date},{isin},NAV,{amount}", "Net asset value for {isin} was struck at {amount} on {date}."]
  housekeeping: {about: subsidiary, times: [0, 1], texts: ["The minute book of {subsidiary} has gone to storage.", "New letterhead ordered for {subsidiary}."]}
filler: ["{topic} {remark}.", "{colleague} confirmed that the matter {remark}.", "{topic} {remark} (item {n})."]
noise: ["The {city} registry now takes a {form} online only.", "Directors of every subsidiary should return their forms to the auditor by {weekday}.", "{other_auditor} is hosting a seminar on {strategy} in {city}."]
questions:
  - {path: [entity], answer: fund, texts: ["Which fund owns {subsidiary}?", "parent of {subsidiary}"]}
  - {path: [filing, subsidiary>entity], answer: business, texts: ["What does the company that made filing {filing} hold?", "What assets are held by the company whose {form} was filed in {city} on {date}?"]}
  - {path: [filing, subsidiary>entity, director>declaration], answer: career, texts: ["What was the earlier profession of the director of the company that filed {filing}?", "What did the director of the company that lodged its {form} in {city} use to do?"]}
  - {path: [filing, subsidiary>entity, fund>prospectus, auditor>engagement], answer: partner, texts: ["Who signs for the auditor of the fund that owns the filer of {filing}?", "A subsidiary lodged its {form} in {city}. Which partner signs the audit of its parent fund?"]}
  - {path: [filing, subsidiary>entity, fund>prospectus, chair>declaration], answer: city, texts: ["Where does the chair of the fund that owns the company behind filing {filing} live?", "Where does the person live who chairs the parent of the company whose {form} was filed on {date}?"]}
  - {path: [entity, fund>prospectus, auditor>engagement, partner>licence], answer: n, texts: ["For how long has the signing partner at the auditor of the parent of {subsidiary} been registered?", "{director} directs a company holding {business}. How many years has the partner who signs its parent's audit been registered?"]}
  - {path: [entity, subsidiary>filing.subsidiary], answer: form, texts: ["What was filed by the {business} subsidiary of {fund}?", "Which form was lodged for the company holding {business} that {director} directs?"]}
  - {path: [entity, fund>prospectus], answer: auditor, texts: ["Do the parents of {subsidiary} and {subsidiary2} use the same auditor?", "Who audits the owner of {subsidiary}, and who the owner of {subsidiary2}?"]}
  - {path: [filing, subsidiary>entity, director>declaration], answer: n, texts: ["Whose director sits on more boards, the filer of {filing} or of {filing2}?", "Compare the board seats of the directors of the companies that filed {filing} and {filing2}."]}
  - {path: [entity, fund>prospectus, isin>nav], answer: amount, pick: latest, texts: ["What is the latest net asset value of the fund that owns {subsidiary}?", "Most recent NAV of the fund whose {business} company is directed by {director}?"]}
  - {path: [filing, subsidiary>entity, fund>prospectus, isin>nav], answer: amount, pick: earliest, texts: ["What was the first NAV reported for the fund that owns the filer of {filing}?", "What is the earliest net asset value of the parent of the company that lodged its {form} in {city}?"]}
