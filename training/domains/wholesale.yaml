# A grocery wholesaler that supplies cafes and shops: invoices, orders, stock lines, suppliers and buyers.
things: {invoice: INV999999|SI-9999999, order: SO-99999|99-99999-9, sku: ^^^9999|50999999999 0.3, supplier: company 0.6, buyer: person 0.8, customer: <Family> Stores|Café <Word>|<Word> Deli 0.4}
lists:
  goods: [chopped tomatoes, basmati rice, rapeseed oil, oat milk, paper cups, chickpeas, caster sugar, ground coffee, strong flour, tinned tuna]
  pack: [shrink-wrapped trays, half pallets, catering cases, mixed cages, full pallets]
  method: [direct debit, bank transfer, cash on delivery, cheque, trade card]
  run: [dawn, midday, evening, weekend, express]
  desk: [ambient, chilled, disposables, beverages, world foods, bakery]
  topic: [The loading dock, Pallet exchange, The trade counter, Stock rotation, The minimum order, The price file]
  remark: [will be checked at stocktake, is unchanged this quarter, gets busy before bank holidays, is on the depot meeting agenda, has improved since summer]
records:
  bill:
    about: invoice
    texts:
      - "Invoice {invoice}, dated {date}, is for order {order}. The total is {amount}, payable by {method}."
      - "SALES INVOICE\nNumber: {invoice}\nOrder: {order}\nTotal: {amount}\nPayment: {method}"
      - "{date} | order {order} | invoice {invoice} | total {amount} | {method}"
  sale:
    about: order
    texts:
      - "Order {order}: {n} {pack} of product {sku}, for delivery to {city} on the {run} run."
      - "Pick list, {run} run to {city}\nProduct: {sku}\nQuantity: {n} {pack}\nOrder: {order}"
      - "Morning all, please load {n} {pack} of {sku} for order {order}. It goes to {city} on the {run} run."
  line:
    about: sku
    texts: ["Product {sku} is {goods}. The supplier is {supplier}.", "{supplier} supplies our {goods}, product code {sku}.", "product={sku} description=\"{goods}\" supplier=\"{supplier}\""]
  vendor:
    about: supplier
    texts: ["{supplier} has its warehouse in {city} and a lead time of {n} days. Our buyer for it is {buyer}.", "Supplier: {supplier}\nWarehouse: {city}\nLead time: {n} days\nBuyer: {buyer}", "{buyer} is the buyer for {supplier} (warehouse {city}, lead time {n} days)."]
  staff:
    about: buyer
    texts: ["{buyer} works on the {desk} desk, extension {n}.", "Extension {n} | {buyer} | {desk} desk", "For the {desk} desk, ring {buyer} on extension {n}."]
  price:
    about: sku
    revised: true
    texts: ["From {date} the pallet price of {sku} is {amount}.", "Price change {date}\nProduct: {sku}\nPallet price: {amount}"]
  posting:
    about: invoice
    texts: ["Invoice {invoice} was posted to the account of {customer}.", "Sales ledger: customer {customer}, invoice {invoice}."]
  account:
    about: customer
    texts: ["{customer} has a credit limit of {amount} and trades in {city}.", "Trade account\nCustomer: {customer}\nTown: {city}\nCredit limit: {amount}"]
filler: ["{topic} {remark}.", "Drivers on the {run} run should bring back empty cages.", "The {desk} aisle is counted every {weekday}.", "In {city}, demand for {goods} is steady."]
noise: ["The {city} cash and carry opens late on {weekday}.", "Every invoice paid by {method} must show the order number.", "Supplier samples of {goods} are in the canteen.", "Damaged {pack} go to the returns bay, not back into the warehouse.", "{topic} {remark}. Ask at the {desk} desk for details."]
questions:
  - {path: [bill], answer: amount, texts: ["What is the total of invoice {invoice}?", "{invoice} total"]}
  - {path: [sale, sku>line], answer: goods, texts: ["What is the product on order {order}?", "What product went to {city} in {pack} on the {run} run?"]}
  - {path: [bill, order>sale, sku>line], answer: supplier, texts: ["Who is the supplier of the product on the order billed in invoice {invoice}?", "Which supplier supplies the product ordered on the invoice for {amount}, payable by {method}?"]}
  - {path: [bill, order>sale, sku>line, supplier>vendor], answer: city, texts: ["Where is the warehouse of the supplier of the product on the order for invoice {invoice}?", "The invoice for {amount}, payable by {method}, covers an order for one product. Where is its supplier's warehouse?"]}
  - {path: [sale, sku>line, supplier>vendor], answer: n, texts: ["What is the lead time of the supplier of the product on order {order}?", "What lead time has the supplier of the product sent to {city} in {pack} on the {run} run?", "order {order} supplier lead time"]}
  - {path: [sale, sku>line, supplier>vendor, buyer>staff], answer: desk, texts: ["On which desk is the buyer for the supplier of the product on order {order}?", "An order of {pack} went to {city} on the {run} run. On which desk does the buyer for that product's supplier work?"]}
  - {path: [line, supplier>vendor, buyer>staff], answer: n, texts: ["What is the extension of the buyer for the supplier of product {sku}?", "Which extension do I ring for the buyer who deals with the supplier of {sku}?"]}
  - {path: [sale, order>bill.order, invoice>posting, customer>account], answer: amount, texts: ["What is the credit limit of the customer that was invoiced for order {order}?", "What credit limit has the customer invoiced for the {pack} on the {run} run to {city}?"]}
  - {path: [bill, order>sale, sku>price], answer: amount, pick: latest, texts: ["What is the latest pallet price of the product on the order for invoice {invoice}?", "What is the current pallet price of the product billed on {invoice}?"]}
  - {path: [sale, sku>price], answer: amount, pick: earliest, texts: ["What was the earliest pallet price of the product on order {order}?", "What was the first pallet price of the product sent to {city} in {pack} on the {run} run?"]}
  - {path: [sale, sku>line], answer: supplier, texts: ["Do the products on orders {order} and {order2} have the same supplier?", "Same supplier for {order} and {order2}?"]}
  - {path: [posting, customer>account], answer: amount, texts: ["Which has the higher credit limit, the customer on invoice {invoice} or the one on {invoice2}?", "Compare the credit limits of the customers on invoices {invoice} and {invoice2}."]}
