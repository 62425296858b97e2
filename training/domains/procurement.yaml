# The purchasing office of a research campus: requisitions, purchase orders, framework contracts and approvers.
things: {req: REQ9999999|PR-99-9999, po: "45009999999|PO/^^/99999", contract: FWK-9999-^^|fa.99.999 0.5, vendor: company 0.6, mailbox: address 0.7, officer: person, centre: CC 9999|^999.99 0.7}
roles: {holder: officer}
lists:
  item: [fume cupboards, standing desks, nitrogen dewars, laptops // notebook computers, lab coats, freezers // cold storage units, projectors, pipette tips, safety boots // protective footwear]
  purpose: [the new annex, summer school, flood recovery // repairs after the flood, the field station, an accreditation visit, the teaching wing]
  route: [open tender, three quotes, single-source waiver, mini-competition, reverse auction]
  unit: [Estates, Chemistry, Library Services, Marine Science, Finance, Workshops]
  rating: [preferred, approved, on probation, suspended, under review]
  topic: [The delegation schedule, Three-way matching, The purchasing card scheme, Year-end accrual, Vendor onboarding]
  remark: [was raised by internal audit, changes with the new financial year, is explained on the intranet, still relies on a spreadsheet, needs a second signature]
records:
  requisition:
    about: req
    texts:
      - "Requisition {req}\nNeed: {item}\nJustification: {purpose}\nDeliver to: {city}\nCharge: {centre}\nConverted to: {po}"
      - "The {city} site asked for {item} for {purpose}, charged to {centre}. That request, {req}, has now become purchase order {po}."
      - "{date} workflow: {req} ({item}; {purpose}; ship-to {city}) cost_centre={centre} released as {po}"
  purchase:
    about: po
    texts:
      - "From: {mailbox}\nTo: Purchasing\nSubject: RE: {po}\n\nApproved at {amount}. Please call it off against {contract}."
      - "PO {po} | value {amount} | agreement {contract} | approver {mailbox}"
      - "Under {contract} we placed {po} for {amount}, approved by {mailbox}. The draft {other_po} was a different matter."
  agreement:
    about: contract
    texts: ["Following {route}, framework {contract} was awarded to {vendor} for {n} months.", "AWARD NOTICE\nContractor: {vendor}\nRef: {contract}\nProcedure: {route}\nTerm: {n} months\nRunner-up: {other_vendor}"]
  master:
    about: vendor
    texts: ["{vendor} is registered in {city} and is paid at {n} days.", "Vendor master: {vendor}; registered office {city}; terms net {n}."]
  directory:
    about: mailbox
    texts: ["{officer} <{mailbox}>", "Mail to {mailbox} reaches {officer}.", "account: {mailbox}\ndisplay name: {officer}"]
  delegation:
    about: officer
    texts: ["{officer} of {unit} may commit up to {amount} without a second signature.", "Delegated authority\nSignatory: {officer}\nDepartment: {unit}\nLimit: {amount}", "The limit for {officer} ({unit}) is {amount}; in August ask {other_officer} instead."]
  budget:
    about: centre
    texts: ["Cost centre {centre} has {amount} for the year. Its budget holder is {holder}.", "{holder} holds the budget for {centre} (annual allocation {amount})."]
  scorecard:
    about: vendor
    revised: true
    texts: ["Supplier review, {date}: {vendor} is rated {rating}.", "{date}\t{vendor}\tstanding: {rating}"]
  chaser: {about: po, times: [1, 2], texts: ["Reminder: nobody has entered a goods receipt for {po}.", "can someone resend the pdf of {po}? the printer ate it", "Stores have a parcel marked {po} waiting at the back door."]}
filler: ["{topic} {remark}.", "{unit} notes that it {remark}.", "Purchases made by {route} are sampled each {weekday}."]
noise: ["No purchase order, no payment: {unit} has been reminded.", "Approver training runs on {weekday} in {city}.", "Surplus {item} are free to any department that collects them.", "{other_vendor} sent a hamper, which is now in the gifts register."]
questions:
  - {path: [requisition], answer: po, texts: ["Which purchase order came out of {req}?", "PO number for {item}, {purpose}, {city}"]}
  - {path: [requisition, po>purchase, mailbox>directory], answer: officer, texts: ["What is the name of the person who approved the order raised from {req}?", "Who approved the purchase of {item} for {purpose} in {city}?"]}
  - {path: [requisition, po>purchase, mailbox>directory, officer>delegation], answer: amount, texts: ["What is the signing limit of whoever approved the order for requisition {req}?", "How much may the approver of the order of {item} for {purpose} in {city} commit?"]}
  - {path: [requisition, po>purchase, contract>agreement], answer: route, texts: ["By what procedure was the framework behind requisition {req} let?", "The {city} site wanted {item} for {purpose}. How was the contract used for that order awarded?"]}
  - {path: [requisition, po>purchase, contract>agreement, vendor>master], answer: city, texts: ["Where is the contractor registered whose framework was used to fulfil {req}?", "Where is the registered office of the firm supplying {item} to {city} for {purpose}?"]}
  - {path: [requisition, centre>budget, holder>delegation], answer: unit, texts: ["Which department is the holder of the budget charged for {req} in?", "In which department is the budget holder who pays for the {item} for {purpose} in {city}?"]}
  - {path: [purchase, po>requisition.po, centre>budget], answer: holder, texts: ["Who holds the budget charged by the requisition behind the order worth {amount} under {contract}?", "An order for {amount} was approved by {mailbox}. Who is the budget holder for the request that led to it?"]}
  - {path: [purchase, contract>agreement, vendor>scorecard], answer: rating, pick: latest, texts: ["What is the current rating of the vendor whose framework covers {po}?", "How was the contractor on {po} rated most recently?"]}
  - {path: [agreement, vendor>scorecard], answer: rating, pick: earliest, texts: ["How was the winner of {contract} rated at its first review?", "earliest rating, contractor on {contract}"]}
  - {path: [purchase, mailbox>directory, officer>delegation], answer: unit, texts: ["Do the approvers of {po} and {po2} work in the same department?", "Were {po} and {po2} signed off from one department?"]}
  - {path: [purchase, contract>agreement], answer: n, texts: ["Which order falls under the longer framework, {po} or {po2}?", "Compare the terms of the agreements behind {po} and {po2}."]}
