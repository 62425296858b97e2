# A commercial property lender: loans, guarantors, charged titles and valuers.
things: {loan: "LN-99-999999|CF/9999/^^", borrower: company 0.15, guarantor: person 0.2, title: "^^999999", valuer: person 0.6, firm: "<Family> & <Word>|<Family> Surveyors 0.6", officer: person 0.85}
roles: {underwriter: officer, sanctioner: officer, countersigner: valuer}
lists:
  purpose: [refinance // paying off older debt, re-roofing // a new roof, partner buy-out // buying out a co-owner, working capital // day-to-day cash, fit-out // new interiors]
  sector: [dental practice // dentist, brewery // beer maker, haulier // trucking business, day nursery // childcare provider, printworks // printer]
  asset: [warehouse, corner shop, business park, barn, yard]
  occupation: [pharmacist, airline pilot, farmer, architect, publican, actuary]
  insurer: [Tarnwick Mutual, Ospreydale Indemnity, Hollin Re, Verrow Assurance]
  topic: [The base rate letter, Security perfection, The valuer panel, Covenant testing, Guarantee wording]
  state: [goes back to credit committee, is with Legal, was sampled by audit, stays as it is, is holding up drawdowns]
records:
  facility:
    about: loan
    texts:
      - "Credit committee, {date}: {sanctioner} sanctioned {amount} to {borrower} ({sector}, {city}) for {purpose}, on a paper by {underwriter}. Facility {loan}, first charge over {title}. Unlike {other_loan}, no arrangement fee."
      - "acct={loan} obligor={borrower} sic={sector} loc={city} use={purpose} limit={amount} charge={title} uw={underwriter} sanction={sanctioner}"
      - "From: {underwriter}\nCc: {other_officer}\n\nI've underwritten the {purpose} request from {borrower}, the {city} {sector}, and {sanctioner} has signed it off at {amount}. Booked as {loan}. Security is {title}, not {other_title} as first offered."
  guarantee:
    about: borrower
    texts: ["By deed of {date}, {guarantor} guarantees all sums owed by {borrower}, up to {amount}. {other_guarantor} is released.", "Surety: {guarantor}\nPrincipal debtor: {borrower}\nCap: {amount}\nWitness: {other_officer}"]
  kyc:
    about: guarantor
    texts: ["Passport seen for {guarantor}, {occupation}, resident in {city}. No relation of {other_guarantor}.", "KYC | {guarantor} | occ. {occupation} | domicile {city} | checked by {other_officer}"]
  inspection:
    about: title
    texts:
      - "I, {valuer}, inspected the {asset} registered under {title} and put its market value at {amount}. Comparable: {other_title}. Countersigned, {countersigner}."
      - "{other_valuer} was away, so {valuer} went out to {title} ({asset}). MV {amount}; second signature {countersigner}."
  panel:
    about: valuer
    texts: ["Previously with {other_firm}, {valuer} now practises at {firm}. Chartered for {n} years.", "Panel member: {valuer}\nPractice: {firm}\nYears chartered: {n}\nReferee: {other_valuer}"]
  cover:
    about: firm
    texts: ["{insurer} writes the PI cover of {firm}, whose head office is in {city}. Not to be confused with {other_firm}.", "PI register | {firm} | HQ {city} | carrier {insurer}"]
  mandate:
    about: officer
    texts: ["{officer} ({city} desk) holds delegated authority to {amount}; above that, refer to {other_officer}.", "Desk: {city}\nDiscretion: {amount}\nHolder: {officer}\nReplaces: {other_officer}"]
  statement:
    about: loan
    revised: true
    texts: ["{date} LEDGER {loan} principal o/s {amount}", "At {date} the balance of {loan} stood at {amount}."]
  chaser: {about: borrower, times: [0, 1], texts: ["Rang {borrower} about the late accounts. Guarantor not contacted.", "Post for {borrower} went to {other_borrower} by mistake."]}
filler: ["{topic} {state}.", "{colleague} heard on {weekday} that it {state}.", "{topic} {state}, which affects {n} files."]
noise: ["Valuers must renew their indemnity cover before taking new instructions in {city}.", "{other_officer} runs a session on {weekday}: what a guarantor owes when a loan is called in.", "Credit bulletin, {date}. {topic} {state}."]
questions:
  - {path: [facility], answer: borrower, texts: ["Who took out {loan}?", "{loan} customer name"]}
  - {path: [facility, sanctioner>mandate], answer: amount, texts: ["How much can the person who approved {loan} lend without asking anyone?", "What is the lending limit of whoever approved the {city} {sector}'s loan for {purpose}?"]}
  - {path: [facility, borrower>guarantee, guarantor>kyc], answer: occupation, texts: ["What does the person who backs the debts of the customer on {loan} do for a living?", "A {sector} in {city} borrowed for {purpose}. What is its guarantor's job?"]}
  - {path: [facility, title>inspection, valuer>panel], answer: firm, texts: ["Who employs the surveyor who appraised the collateral for {loan}?", "Which firm is the appraiser from who visited the property that the {city} {sector} pledged for {purpose}?"]}
  - {path: [facility, title>inspection, valuer>panel, firm>cover], answer: insurer, texts: ["Who insures the employer of the surveyor who appraised the property securing {loan}?", "We lent to a {city} {sector} for {purpose}. Who insures the firm whose surveyor appraised the collateral?"]}
  - {path: [facility, title>inspection, countersigner>panel, firm>cover], answer: city, texts: ["Where is the firm based whose surveyor co-signed the appraisal of the collateral for {loan}?", "Someone co-signed the appraisal behind the {city} {sector}'s loan for {purpose}. Where is their employer based?"]}
  - {path: [inspection, title>facility.title, underwriter>mandate], answer: city, texts: ["Where is the person based who assessed the loan secured on the {asset} that {valuer} appraised?", "{valuer} appraised a {asset}. In which town does the underwriter of the loan against it work?"]}
  - {path: [facility, borrower>guarantee, guarantor>kyc], answer: city, texts: ["Do the people who back the borrowers of {loan} and {loan2} live in the same town?", "Home towns of the guarantors behind {loan} and {loan2}?"]}
  - {path: [facility, title>inspection], answer: amount, texts: ["Which has the more valuable collateral, {loan} or {loan2}?", "Is the property securing {loan} worth more than the one securing {loan2}?"]}
  - {path: [facility, loan>statement], answer: amount, pick: latest, texts: ["How much does the {city} {sector} currently owe on its loan for {purpose}?", "What is the most recent debt figure for the loan to a {sector} in {city} for {purpose}?"]}
  - {path: [inspection, title>facility.title, loan>statement], answer: amount, pick: earliest, texts: ["What was owed, on its first statement, on the loan against the {asset} that {valuer} appraised?", "Earliest recorded debt on the loan secured by the {asset} appraised by {valuer}?"]}
