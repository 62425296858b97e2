# A company's contract desk: amendments, master agreements, counterparties and signatories.
things: {amendment: AMD-9999-^|CO#99999, contract: MSA-2099-9999|ctr_%%%%%%|ДГ-999/99 0.3, vendor: company 0.4, signer: address 0.5, manager: person, division: name 0.7}
lists:
  change: [raises the liability cap // lifting the liability limit, extends the term // prolonging the deal, adds audit rights // allowing audits, removes exclusivity // ending exclusivity, shortens payment terms // speeding up payment, adds a data annex // covering personal data]
  service: [catering, freight, cloud hosting, payroll, translation, lift maintenance, security]
  title: [head of sourcing, finance director, general counsel, operations manager]
  risk: [low, moderate, elevated, under review]
  clause: [The force majeure clause, The notices clause, Schedule B, The indemnity, The order of precedence, The assignment clause]
  effect: [remains in full force, survives termination, is incorporated by reference, binds permitted successors, may be waived only in writing]
records:
  variation:
    about: amendment
    texts:
      - "The parties to {contract} agree, by this amendment {amendment}, to a variation that {change} for the {city} site."
      - "Amendment: {amendment}\nAmends: {contract}\nSite: {city}\nEffect: {change}"
      - "legal cleared the {city} one that {change}. filed as {amendment} under {contract} (the draft wrongly said {other_contract})"
  agreement:
    about: contract
    texts:
      - "{vendor} shall provide {service} under agreement {contract}, terminable on {n} days' notice. Signed electronically for us by {signer}."
      - "esign completed doc={contract} signer={signer} counterparty=\"{vendor}\" scope=\"{service}\" notice_days={n}"
      - "From: {signer}\nCc: {other_signer}\nSubject: {contract} executed\nI have signed the {service} deal with {vendor}. Notice is {n} days."
  counterparty:
    about: vendor
    texts: ["{vendor} is registered in {city}; diligence rates its risk {risk}.", "| {vendor} | registered office {city} | risk {risk} |"]
  directory:
    about: signer
    texts: ["{manager} <{signer}>", "The signing account {signer} belongs to {manager}."]
  authority:
    about: manager
    texts: ["The board authorises {manager}, {title} of {division}, to sign up to {amount}.", "Delegation of authority\nHolder: {manager}\nTitle: {title}\nDivision: {division}\nLimit: {amount}"]
  unit:
    about: division
    texts: ["Originals for {division} are archived in {city}.", "division: {division}\ncontract archive: {city}\nshares a scanner with: {other_division}"]
  pricing:
    about: contract
    revised: true
    texts: ["Price notice, {date}: the annual fee under {contract} is {amount}.", "{date},{contract},annual fee,{amount}"]
  insurance:
    about: vendor
    revised: true
    texts: ["Certificate dated {date}: {vendor} holds liability cover of {amount}.", "Our broker confirmed on {date} that cover for {vendor} stands at {amount}."]
  chase: {about: amendment, times: [0, 1], texts: ["Reminder: page 2 of {amendment} scanned upside down.", "Courier has collected the paper copy of {amendment}."]}
filler: ["{clause} {effect}.", "Save as varied here, it {effect}.", "{clause}, so far as it concerns {service}, {effect}."]
noise: ["The template for {service} agreements is being redrafted.", "Signing limits training is on {weekday} in {city}.", "{other_vendor} sent a calendar."]
questions:
  - {path: [agreement], answer: vendor, texts: ["Who is the counterparty to {contract}?", "{contract} vendor?"]}
  - {path: [variation, contract>agreement], answer: n, texts: ["How much notice ends the agreement that {amendment} amends?", "What is the notice period of the contract with the {city} amendment {change}?"]}
  - {path: [variation, contract>agreement, vendor>counterparty], answer: risk, texts: ["How risky is the supplier whose contract was changed by {amendment}?", "What is the risk rating of the counterparty to the contract with the {city} amendment {change}?"]}
  - {path: [variation, contract>agreement, signer>directory], answer: manager, texts: ["What is the name of the person who signed the agreement that {amendment} varies?", "Name the signatory of the contract that got an amendment {change} in {city}."]}
  - {path: [variation, contract>agreement, signer>directory, manager>authority], answer: amount, texts: ["What is the signing limit of the person who signed the contract amended by {amendment}?", "Up to what sum may the signatory of the contract with the {city} amendment {change} commit us?"]}
  - {path: [agreement, signer>directory, manager>authority, division>unit], answer: city, texts: ["Where does the division of the person who signed {contract} keep its originals?", "Where is the archive of the division whose manager signed the {service} deal with {vendor}?"]}
  - {path: [directory, signer>agreement.signer, vendor>counterparty], answer: city, texts: ["Where is the supplier registered whose contract {manager} signed?", "Registered office of the vendor that {manager} signed with?"]}
  - {path: [agreement, contract>variation.contract], answer: change, texts: ["What does the amendment to the {service} agreement with {vendor} do?", "How was our {service} deal with {vendor} amended?"]}
  - {path: [variation, contract>agreement, vendor>insurance], answer: amount, pick: latest, texts: ["What is the latest insurance cover of the supplier whose contract {amendment} amends?", "How much cover does the vendor on the contract with the {city} amendment {change} now hold?"]}
  - {path: [variation, contract>pricing], answer: amount, pick: earliest, texts: ["What was the first annual fee under the contract that {amendment} amends?", "Original yearly price of the agreement with the {city} amendment {change}?"]}
  - {path: [agreement, signer>directory, manager>authority], answer: amount, texts: ["Who has the higher signing limit, the signatory of {contract} or of {contract2}?", "Compare the authority limits of those who signed {contract} and {contract2}."]}
  - {path: [variation, contract>agreement], answer: vendor, texts: ["Do {amendment} and {amendment2} amend contracts with the same supplier?", "Counterparties affected by {amendment} and {amendment2}?"]}
