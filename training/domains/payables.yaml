# A food maker's accounts payable: purchase orders, invoices and approvals.
staffed: false
linked: true
things: {invoice: INV-999999|9999/^^/99, po: PO99999|45099999 0.4, vendor: company 0.85, centre: CC-9999 0.85, person: person 0.88, run: pr_99%%% 0.8}
roles: {clerk: person, buyer: person, holder: person, manager: person, approver: person}
aliases: {person: {mail: address}}
lists:
  goods: [pallet wrap, cane sugar, hairnets, glass jars, boiler parts, label stock]
  snag: [price variance // a price mismatch, no goods receipt // a missing receipt, wrong VAT // a tax error, short delivery, possible duplicate]
  plant: [Bakery, Cannery, Dairy, Cold Store]
  state: [approved, rejected, on hold, escalated]
  chore: [Accruals, Bank recs, Credit notes, Remittances]
records:
  bill:
    about: invoice
    texts:
      - "Invoice {invoice} for {amount} reached the {plant} against {po}. {clerk} keyed it, noted {snag} and pencilled it in for run {run}."
      - "ap-match doc={invoice} po={po} gross={amount} site={plant} flag='{snag}' keyed_by={clerk.mail} pay_run={run}"
      - "From: {clerk.mail}\nSubject: {invoice}\n\nKeyed this {plant} invoice ({amount}, order {po}). Query: {snag}. Leave it in {run} for now."
  order:
    about: po
    texts:
      - "Purchase order {po}\nVendor: {vendor}\nGoods: {goods}\nDeliver to: {city}\nCost centre: {centre}\nBuyer: {buyer.mail}"
      - "{buyer} raised {po} with {vendor} for {goods}, to be delivered to {city} and charged to {centre}."
      - "{buyer}: ordered the {goods} for {city} from {vendor}, use {po} not {other_po}, coded to {centre}"
  supplier:
    about: vendor
    texts: ["{vendor} bank in {city}. Terms are {n} days; {holder} manages the account.", "Vendor: {vendor} | net {n} days | bank in {city} | account owner {holder.mail}"]
  budget:
    about: centre
    texts: ["Cost centre {centre} has a budget of {amount}, held by {holder}.", "{centre} | budget {amount} | holder {holder.mail}"]
  staff:
    about: person
    texts: ["{person} ({person.mail}) sits in the {city} office, extension {n}, and reports to {manager}.", "Name: {person}\nMail: {person.mail}\nOffice: {city}\nExt: {n}\nManager: {manager}", "{person} | {person.mail} | {city} office | ext {n} | manager {manager.mail}"]
  batch:
    about: run
    texts: ["Payment run {run} goes out on {date}; {approver} releases it.", "bacs run={run} value_date={date} released_by={approver.mail}"]
  approval:
    about: invoice
    revised: true
    texts: ["{date} workflow {invoice} status={state} approver={approver.mail}", "On {date}, {approver} reviewed {invoice} and marked it {state}.", "Approval slip, {date}\nInvoice: {invoice}\nDecision: {state}\nBy: {approver}"]
filler: ["{chore} for the {plant} are due on {weekday}.", "{chore} took longer than planned."]
noise: ["{chore} close early on {weekday}, says {other_person}.", "Stop buying {goods} from petty cash at the {plant}."]
questions:
  - {path: [bill], answer: amount, texts: ["How much is {invoice} for?", "Gross on {invoice}?"]}
  - {path: [order], answer: vendor, texts: ["Who supplies {po}?", "Who sold us {goods} for {city}?"]}
  - {path: [bill, order], answer: goods, texts: ["What is {invoice} billing us for?", "What was ordered on the PO behind {invoice}?"]}
  - {path: [bill, batch], answer: date, texts: ["When will {invoice} be paid?", "When does the run with the {plant} invoice flagged {snag} go out?"]}
  - {path: [order, po>bill.po], answer: clerk, texts: ["Who keyed the invoice against {po}?", "Who entered the bill for the {goods} sent to {city}?"]}
  - {path: [bill, order, supplier], answer: n, texts: ["What payment terms apply to {invoice}?", "Terms of the vendor on the order behind the {plant} invoice with {snag}?"]}
  - {path: [bill, order, budget], answer: amount, texts: ["How big is the budget {invoice} comes out of?", "What budget has the cost centre on the order for {invoice}?"]}
  - {path: [bill, order, buyer>staff], answer: n, texts: ["{invoice} is overdue. What extension is the buyer on?", "Extension of whoever raised the PO for the {plant} bill with {snag}?"]}
  - {path: [bill, batch, approver>staff], answer: city, texts: ["Where does the person releasing the run for {invoice} sit?", "Which office releases payment of the {plant} invoice with {snag}?"]}
  - {path: [bill, clerk>staff, manager>staff], answer: n, texts: ["{invoice} was keyed wrongly. Extension of the clerk's boss?", "What extension has the manager of whoever keyed {invoice}?"]}
  - {path: [order, supplier, holder>staff], answer: city, texts: ["Where is the account owner for the vendor on {po} based?", "Which office manages our supplier of {goods} for {city}?"]}
  - {path: [order, budget, holder>staff], answer: manager, texts: ["Who manages the budget holder for {po}?", "We ordered {goods} for {city}. Who does the cost centre's holder report to?"]}
  - {path: [bill, order, budget, holder>staff], answer: n, texts: ["Extension of the budget holder for {invoice}?", "The {plant} has an invoice with {snag}. On what extension is the holder of its order's cost centre?"]}
  - {path: [bill, order, supplier, holder>staff], answer: manager, texts: ["Who is above the account owner for the firm that sent {invoice}?", "Who manages the owner of the vendor account on the PO for {invoice}?"]}
  - {path: [bill, order, buyer>staff, manager>staff], answer: city, texts: ["Which office is the buyer's manager in, for {invoice}?", "Where does the boss of whoever ordered the goods on the {plant} invoice with {snag} sit?"]}
  - {path: [bill, batch, approver>staff, manager>staff], answer: n, texts: ["Extension of the manager of whoever releases the run holding {invoice}?", "The releaser for {invoice} is off. What is their boss's extension?"]}
  - {path: [order, po>bill.po, batch, approver>staff], answer: n, texts: ["What extension is the person releasing payment for {po} on?", "Extension of whoever releases the run paying the invoice for {goods} to {city}?"]}
  - {path: [bill, order], answer: vendor, texts: ["Are {invoice} and {invoice2} from the same vendor?", "Did the orders behind {invoice} and {invoice2} go to one supplier?"]}
  - {path: [order, supplier], answer: n, texts: ["Which has longer payment terms, {po} or {po2}?", "Compare the terms of the vendors on {po} and {po2}."]}
  - {path: [approval, approver>staff], answer: n, pick: latest, texts: ["Extension of whoever last reviewed {invoice}?", "What extension is the latest approver of {invoice} on?"]}
  - {path: [bill, approval], answer: state, pick: latest, texts: ["Latest status of the {plant} invoice with {snag}?", "Where does approval of the {plant} bill flagged {snag} stand now?"]}
  - {path: [order, po>bill.po, approval], answer: approver, pick: earliest, texts: ["Who first reviewed the invoice for {po}?", "Who was the earliest approver on the bill for {goods} to {city}?"]}
