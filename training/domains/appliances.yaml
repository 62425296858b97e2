# A kitchen appliance retailer's repairs and returns desk.
staffed: false
linked: true
things: {rma: RMA-99999|rma999999, ticket: T999999 0.1, order: SO-9999-999, product: ^^999-^ 0.9, customer: person 0.85, staff: person 0.94, plan: <Word>Care 0.8}
roles: {agent: staff, seller: staff, buyer: staff, engineer: staff, manager: staff}
aliases: {staff: {mail: address}}
lists:
  fault: [water leak // leaking, no power // non-starting, loud rattle // noisy, burning smell // overheating, cracked door // damaged]
  item: [dishwasher, freezer, oven, washer // washing machine, fridge // refrigerator]
  outcome: [refund, replacement, store credit, bench repair]
  carrier: [Vantrel, Oxlip Freight, Parcelwren, Dunmoor Express]
  cover: [parts only, parts and labour, new for old, motor only]
  state: [awaiting parts, fixed on site, no access, beyond repair]
  ext: [x2104, x2237, x2381, x2450, x2519, x2673, x2788, x2946]
  topic: [Transit bolts, Door seals, Test leads, Loan units, Hose kits]
  todo: [must be counted, go in the cage, need a label, are running low]
records:
  return:
    about: rma
    texts:
    - "Return {rma} has been authorised by {staff} against ticket {ticket}. {carrier} will collect in {city}; the customer gets a {outcome}."
    - "RMA: {rma}\nTicket: {ticket}\nAuthorised by: {staff.mail}\nCollection: {carrier}, {city}\nResolution: {outcome}\nPacking: original box"
    - "returns-desk INFO rma={rma} ticket={ticket} authorised={staff.mail} carrier={carrier} from={city} resolution={outcome} label printed and sent"
  ticket:
    about: ticket
    texts:
    - "Ticket {ticket}: caller in {city} reports {fault} on the {item} from order {order}. Assigned to {agent}."
    - "To: {agent.mail}\nSubject: {ticket} assigned to you\n\nOrder {order}, {item} in {city}, {fault}. Please ring today."
    - "can {agent} take {ticket}? {item} with {fault}, {city}, bought on {order}. not a duplicate of {other_ticket}"
  order:
    about: order
    texts:
    - "On {date} {customer} bought one {product} for {amount} under order {order}. The sale was made by {seller}."
    - "Order {order} | placed {date} | customer {customer} | model {product} | total {amount} | sold by {seller.mail}"
    - "Dear {customer},\nThanks for order {order} of {date}. Your {product} ({amount}) is on its way.\n{seller}, Sales"
  product:
    about: product
    texts:
    - "The {product} is built in {city} and comes with the {plan} warranty. {buyer} is our buyer for it."
    - "Model: {product}\nFactory: {city}\nWarranty: {plan}\nBuyer: {buyer.mail}\nStatus: current range, spares held"
    - "fyi {product} is made in {city}, warranty is {plan}. supply questions go to its buyer, {buyer}"
  plan: {about: plan, texts: ["The {plan} warranty runs for {n} months from delivery. Cover is {cover}; misuse is excluded.", "Plan: {plan}\nTerm: {n} months\nCover: {cover}\nReceipt needed for every claim"]}
  customer: {about: customer, texts: ["{customer} lives in {city}, holds {n} loyalty points and likes deliveries on a {weekday}.", "Customer {customer} | {city} | {n} loyalty points | delivery day {weekday}"]}
  dir:
    about: staff
    texts:
    - "{staff} ({staff.mail}) works in the {city} office on extension {ext} and reports to {manager}."
    - "Name: {staff}\nMail: {staff.mail}\nOffice: {city}\nExtension: {ext}\nManager: {manager}"
    - "{staff} | {staff.mail} | {city} office | ext {ext} | manager {manager.mail}"
  visit: {about: ticket, revised: true, texts: ["{date}: engineer {engineer} made a home visit for {ticket}. Result: {state}.", "{date} VISIT job={ticket} engineer={engineer.mail} result={state}"]}
filler: ["{topic} {todo} this week.", "{topic} at {city} {todo}.", "Note for {weekday}: {topic} {todo}."]
noise: ["{carrier} will not collect in {city} on {weekday}.", "The showroom {item} is not for sale, says {other_staff}.", "Stocktake on {weekday}. {topic} {todo}."]
questions:
- {path: [return], answer: carrier, texts: ["Who collects {rma}?", "Which carrier has {rma}?"]}
- {path: [dir], answer: ext, texts: ["What's {staff}'s extension?", "How do I ring {staff}?"]}
- {path: [ticket, order], answer: customer, texts: ["Who bought the {fault} {item} in {city}?", "Whose order is {ticket} about?"]}
- {path: [return, staff>dir], answer: ext, texts: ["Extension of whoever authorised {rma}?", "Who OK'd the {outcome} via {carrier} in {city}? I need their extension."]}
- {path: [order, order>ticket.order], answer: agent, texts: ["Who has the ticket on {order}?", "Who handles the complaint about {order}?"]}
- {path: [return, ticket, order], answer: amount, texts: ["What did the item returned under {rma} cost?", "Total of the order on the ticket behind {rma}?"]}
- {path: [return, ticket, agent>dir], answer: city, texts: ["Where is the assignee of {rma}'s ticket based?", "{carrier} has a {outcome} return in {city}. Which office has the ticket?"]}
- {path: [ticket, order, product], answer: plan, texts: ["What warranty is on the {fault} {item} in {city}?", "Which warranty has the model ordered in {ticket}?"]}
- {path: [ticket, order, customer], answer: weekday, texts: ["Which delivery day suits the customer on {ticket}?", "When does the owner of the {fault} {city} {item} like deliveries?"]}
- {path: [ticket, agent>dir, manager>dir], answer: ext, texts: ["{ticket} is stuck. What extension is the assignee's manager on?", "Extension for the boss of whoever has the {fault} {item} in {city}?"]}
- {path: [order, product, plan], answer: cover, texts: ["What does the warranty on {order} cover?", "What cover comes with the model sold on {order}?"]}
- {path: [order, order>ticket.order, ticket>return.ticket], answer: outcome, texts: ["How was the return of {order} resolved?", "{order} led to a ticket and an RMA. What does the customer get?"]}
- {path: [return, ticket, order, product], answer: plan, texts: ["What warranty applies to the product returned under {rma}?", "Warranty on the unit {carrier} collects in {city} for a {outcome}?"]}
- {path: [return, ticket, order, customer], answer: n, texts: ["How many points has the customer behind {rma}?", "Loyalty points of the person getting a {outcome} via {carrier} in {city}?"]}
- {path: [return, ticket, order, seller>dir], answer: manager, texts: ["Who manages the seller of the unit in {rma}?", "Take the order on {rma}'s ticket. Who does its seller report to?"]}
- {path: [ticket, order, product, plan], answer: n, texts: ["How long is the warranty on the {fault} {item} in {city}?", "How many months' warranty has the model on {ticket}'s order?"]}
- {path: [ticket, order, product, buyer>dir], answer: ext, texts: ["What extension is our buyer for the model in {ticket} on?", "{city} has a {fault} {item}. How do I ring our buyer for that model?"]}
- {path: [order, product], answer: city, texts: ["Are the models on {order} and {order2} made in the same place?", "Where were the units on {order} and {order2} built?"]}
- {path: [ticket, order], answer: amount, texts: ["Which order cost more, {ticket}'s or {ticket2}'s?", "Is {ticket} or {ticket2} about the dearer unit?"]}
- {path: [return, ticket>visit], answer: state, pick: latest, texts: ["How did the last visit for {rma} go?", "Latest visit result on {rma}'s ticket?"]}
- {path: [ticket, ticket>visit], answer: engineer, pick: earliest, texts: ["Who first visited the {fault} {item} in {city}?", "First engineer out to the {city} {item} that's {fault}?"]}
- {path: [visit, engineer>dir], answer: city, pick: latest, texts: ["Where is the latest engineer on {ticket} based?", "Which office made the last visit for {ticket}?"]}
