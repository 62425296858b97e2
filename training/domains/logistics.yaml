# A shop's complaints, orders and parcels.
things:
  ticket: code
  customer: person 0.1
  order: code
  product: code 0.5
  parcel: code
  carrier: company 0.85
  supplier: company 0.5
  agent: person 0.85
  buyer: person 0.3
lists:
  fault: [a cracked housing, a missing cable, the wrong colour, a burning smell, a late delivery, a dead battery, a loose hinge, water damage]
  item: [desk lamp, router, kettle, office chair, label printer, space heater, monitor arm, air purifier]
  status: [delivered, held at customs, returned to sender, lost in transit, out for delivery]
  team: [billing, returns, enterprise, night shift, escalations]
records:
  complaint:
    about: ticket
    texts:
      - "Ticket {ticket} opened {date}. {customer} reports {fault} on order {order}. Assigned to {agent}."
      - "{customer} phoned on {date} about {fault}. The purchase in question is {order}. {agent} took the call and logged it as {ticket}."
      - "From: {customer}\nSubject: problem with {order}\n\nHello, what you sent me arrived with {fault}. Please sort it out.\n\n[{ticket}, owner {agent}, {date}]"
  purchase:
    about: order
    texts:
      - "Order {order}: {n} units of {product}, total {amount} EUR. Dispatched as consignment {parcel}."
      - "We have packed {order}. It contains article {product} (quantity {n}) and is invoiced at {amount}. The tracking number is {parcel}."
  shipment:
    about: parcel
    texts:
      - "Consignment {parcel} was collected by {carrier} on {date}, bound for {city}."
      - "{carrier} has taken over {parcel}. Destination depot: {city}. Pick-up was on {date}."
  scan:
    about: parcel
    revised: true
    texts:
      - "Tracking update {date}: {parcel} is {status}."
      - "As of {date}, the status of {parcel} is: {status}."
  catalogue:
    about: product
    texts:
      - "{product} is a {item} made by {supplier}. It carries a warranty of {n} months."
      - "Catalogue entry for the {item}, part number {product}. We source it from {supplier}. Guarantee: {n} months."
  vendor:
    about: supplier
    texts:
      - "{supplier} has its factory in {city}. Our account manager for them is {buyer}."
      - "Vendor file: {supplier}, based in {city}. The relationship is handled by {buyer}."
  haulier:
    about: carrier
    texts:
      - "{carrier} is headquartered in {city} and insures each load for up to {amount} EUR."
  staff:
    about: agent
    texts:
      - "{agent} works in the {team} team at the {city} office."
      - "Staff list: {agent}, {team}, located in {city}."
questions:
  - {path: [complaint], answer: fault, texts: ["What did {customer} complain about?", "What problem did {customer} report?", "{ticket} issue"]}
  - {path: [complaint], answer: agent, texts: ["Who is handling ticket {ticket}?", "Who took {customer}'s case?"]}
  - {path: [catalogue], answer: supplier, texts: ["Who makes {product}?", "supplier of {product}"]}
  - {path: [vendor], answer: city, texts: ["Where is {supplier} based?"]}
  - {path: [scan], answer: status, pick: latest, texts: ["What is the latest status of {parcel}?"]}
  - {path: [complaint, purchase], answer: amount, texts: ["What was the total of the order that {customer} complained about?", "How much was invoiced for the purchase behind ticket {ticket}?"]}
  - {path: [complaint, staff], answer: team, texts: ["Which team does the agent who handled {customer}'s complaint work in?"]}
  - {path: [purchase, complaint], answer: customer, texts: ["Which customer complained about the order shipped as {parcel}?"]}
  - {path: [complaint, purchase, shipment], answer: carrier, texts: ["Which carrier collected the order that {customer} complained about?", "Who transported {customer}'s goods?", "Which courier handled the shipment for ticket {ticket}?"]}
  - {path: [complaint, purchase, catalogue], answer: supplier, texts: ["Who manufactures the product that {customer} had trouble with?", "Which company made the item in ticket {ticket}?"]}
  - {path: [complaint, purchase, scan], answer: status, pick: latest, texts: ["What is the most recent tracking status of {customer}'s order?", "What is the current status of the parcel for ticket {ticket}?"]}
  - {path: [shipment, purchase, complaint], answer: fault, texts: ["What fault was reported for the goods collected by {carrier} on {date}?"]}
  - {path: [complaint, purchase, catalogue, vendor], answer: city, texts: ["In which city is the factory of the maker of the product that {customer} ordered?", "Where is the supplier of the faulty item in {ticket} based?"]}
  - {path: [complaint, purchase, shipment, haulier], answer: city, texts: ["Where is the carrier that shipped {customer}'s order headquartered?"]}
  - {path: [complaint, purchase], answer: amount, texts: ["Whose order had the higher total, {customer}'s or {customer2}'s?"]}
  - {path: [vendor], answer: city, texts: ["Are {supplier} and {supplier2} based in the same city?"]}
