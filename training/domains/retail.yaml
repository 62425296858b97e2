# Returns, SKUs, recalls and purchase orders.
staffed: true
things: {rma: code, shopper: person 0.05, mailbox: address, sku: code 0.2, recall: code, po: code, vendor: company 0.6, rep: person}
lists:
  item: [toaster, high chair, hair dryer, camping stove, night light, blender, scooter]
  hazard: [overheating, a choking risk, sharp edges, electric shock, lead in the paint, sudden collapse]
  stock: [sold out, on back order, quarantined, plentiful, running low, delisted]
records:
  loyalty: {about: mailbox, texts: ["{shopper} <{mailbox}>, {city} branch.", "{shopper} joined the club at our {city} branch on {date}. {colleague} filled in the form at the till, and receipts will go to {mailbox}.", "Vouchers for {shopper}, a regular at {city}, should be sent to {mailbox}."]}
  takeback: {about: rma, texts: ["{rma}: {sku} back, {amount} credited, {mailbox}.", "A customer came to the desk on {date} with an opened box of {sku}. {colleague} checked the contents, raised {rma} and gave back {amount}. The confirmation went to {mailbox}.", "From: {mailbox}\nThanks for the {amount}. Do you still want the charger from the {sku} I posted to you? The label said {rma}."]}
  range: {about: sku, texts: ["{sku}, {item}, bought on {po}.", "New this season is a {item}, line {sku}. {colleague} wants it at eye level in {n} branches. The whole quantity comes in under {po}.", "While unloading {po} we found that the {item} cartons ({sku}) need a taller shelf."]}
  notice: {about: sku, texts: ["Pull {sku}: {recall}.", "Managers must take {sku} off the shelves before opening on {date} and block it at the tills. Quote {recall} on every carton sent back.", "The posters for {recall} should show a picture of {sku}, the line affected."]}
  count: {about: sku, revised: true, texts: ["{date} {sku}: {stock}", "{colleague} finished the warehouse count on {date} and has {sku} down as {stock}.", "If anyone asks for {sku}, as of {date} it is {stock}."]}
  lab: {about: recall, texts: ["{recall}: {hazard}.", "The laboratory tested {n} samples and reported on {date}. Its finding of {hazard} is the ground for {recall}.", "Callers quoting {recall} should be warned of {hazard}."]}
  order: {about: po, texts: ["{po}: {vendor}, {amount}.", "After some haggling {colleague} agreed {amount} for the lot with {vendor}, payable in {n} days. This was confirmed on {date} as {po}.", "{vendor} is chasing the full {amount} (their letter mentions {po})."]}
  account: {about: vendor, texts: ["{vendor}, ships from {city}. Rep: {rep}.", "We have traded with {vendor} for {n} years. Goods leave their depot in {city}, and {rep} looks after our account.", "{rep} of {vendor} offers a tour of their depot in {city}."]}
  survey: {about: shopper, times: [0, 2], texts: ["{shopper} asked about the returns policy.", "{shopper} has {n} loyalty points about to expire.", "Gift card of {amount} sold to {shopper}."]}
  mailing: {about: mailbox, times: [0, 2], texts: ["Product newsletter to {mailbox} was not opened.", "From: {mailbox}\nAre you open late on {weekday}?", "{mailbox} opted out of supplier offers."]}
  label: {about: rma, times: [0, 2], texts: ["Return label for {rma} reprinted.", "{colleague} put item {rma} in cage {n}.", "Refund survey for {rma} sent on {date}."]}
  shelf: {about: sku, times: [0, 2], texts: ["New product photos for {sku} are due {date}.", "Shelf ticket missing for {sku} in {city}.", "{colleague} ordered {n} display stands for {sku}."]}
  hotline: {about: recall, times: [0, 2], texts: ["Printing for recall {recall} cost {amount}.", "{n} stores have acknowledged {recall}.", "The safety meeting on {recall} moves to {weekday}."]}
  dock: {about: po, times: [0, 2], texts: ["Dock slot for {po} moved to {date}.", "{n} pallets left over from purchase order {po}.", "{colleague} cannot find the supplier's packing list for {po}."]}
questions:
  - {path: [takeback], answer: amount, texts: ["{rma} refund", "How much was repaid on {rma}?"]}
  - {path: [order], answer: vendor, texts: ["{po} supplier", "With whom did we place {po}?"]}
  - {path: [takeback, loyalty], answer: shopper, texts: ["{rma} customer name", "What is the name of the person who made return {rma}?"]}
  - {path: [loyalty, takeback], answer: amount, texts: ["{shopper} refund amount", "How much money did {shopper} get back?"]}
  - {path: [notice, lab], answer: hazard, texts: ["why was {sku} recalled", "What danger led to the withdrawal of {sku}?"]}
  - {path: [loyalty, takeback, range], answer: item, texts: ["{shopper} returned what kind of thing", "What sort of product did {shopper} bring back?"]}
  - {path: [takeback, range, order], answer: vendor, texts: ["supplier for {rma}", "Which wholesaler sold us the product returned under {rma}?"]}
  - {path: [notice, range, order], answer: amount, texts: ["PO value behind {recall}", "What did we pay for the goods withdrawn under {recall}?"]}
  - {path: [loyalty, takeback, notice, lab], answer: hazard, texts: ["danger with {shopper}'s return?", "Why was the product that {shopper} brought back recalled?"]}
  - {path: [takeback, range, order, account], answer: rep, texts: ["supplier contact for {rma}", "Who is our contact at the company that supplied the product returned under {rma}?"]}
  - {path: [loyalty, takeback, range, order], answer: vendor, texts: ["who supplied {shopper}'s return", "From which company did we buy the product that {shopper} brought back?"]}
  - {path: [count], answer: stock, pick: latest, texts: ["{sku} in stock now?", "What is the latest availability of {sku}?"]}
  - {path: [takeback, count], answer: stock, pick: latest, texts: ["current stock of the {rma} item", "What is the latest availability of the product returned under {rma}?"]}
  - {path: [loyalty, takeback], answer: amount, texts: ["bigger refund, {shopper} or {shopper2}?", "Did {shopper} get more money back than {shopper2}?"]}
