# An online marketplace's trust and payments team: disputes, orders, sellers, payouts and moderators.
things: {dispute: dp_%%%%%%%%%%|D-99-^^9999, order: 999-9999999-9999, seller: <word>_vintage|<Word>Deals99|the.<word>.shop 0.5, owner: person, payout: po_9^~~9^~99~, bank: <Word> Bank|<Family> Payments|Banco <Word> 0.8, mod: address 0.8}
roles: {handler: mod, appeal: mod, lead: mod, shipper: seller, guarantor: owner}
lists:
  goods: [film camera // analogue camera, trainers // sneakers, wristwatch // watch, turntable // record player, pushchair // stroller, handbag // purse, graphics card // GPU, guitar pedal // effects unit]
  reason: [item not received // that never arrived, suspected counterfeit // said to be fake, damaged in transit // that turned up broken, duplicate charge // billed twice, not as described // unlike its listing]
  carrier: [locker drop, tracked post, pallet courier, bike messenger, economy airmail]
  proof: [passport, driving licence, residence permit, national ID card]
  queue: [high value, chargebacks, brand protection, new sellers, cross-border]
  state: [held in reserve, released, bounced, frozen for review, part paid, reversed]
  topic: [The evidence deadline, Rolling reserve policy, The seller fee table, Refund automation, The appeals backlog]
  remark: [draws complaints on the forum, is with legal, will be trialled in one region, was tightened after peak season, confuses new sellers]
records:
  complaint:
    about: dispute
    texts:
      - "Buyer in {city} opened {dispute} against {order} ({goods}): {reason}. {handler} decides, with second look by {appeal}. Not a duplicate of {other_dispute}."
      - "event=dispute.created id={dispute} order={order} item=\"{goods}\" reason=\"{reason}\" buyer_city={city} assignee={handler} escalate_to={appeal}"
      - "From: {handler}\nTo: {appeal}\nCc: {other_mod}\n\nI'm taking {dispute} ({goods}, {reason}, {city} buyer); any appeal is yours. She quoted {other_order} by mistake, the right one is {order}."
  checkout:
    about: order
    texts: ["Sold by {seller}, fulfilled by {shipper}: order {order}, {amount}, {carrier}.", "{order}\nmerchant: {seller}\ndropship partner: {shipper}\nsent by: {carrier}\npaid: {amount}\nalso viewed: {other_seller}"]
  storefront:
    about: seller
    texts: ["{owner} trades as {seller} (no link to the lookalike {other_seller}), with {guarantor} standing surety. Proceeds accrue to {payout}.", "shop: {seller}\nbeneficial owner: {owner}\nsurety: {guarantor}\nsettlement: {payout}\nreferred by: {other_seller}"]
  kyc:
    about: owner
    texts: ["KYC passed for {owner}: {proof}, resides in {city}. The name match with {other_owner} was a false positive.", "We checked the {proof} of {owner}, whose home address is in {city}."]
  transfer:
    about: payout
    texts: ["Settlement {payout} of {amount} is routed through {bank}, previously {other_bank}.", "{bank} | {payout} | net {amount} | batched separately from {other_payout}"]
  partner:
    about: bank
    texts: ["Unlike {other_bank}, {bank} clears in {n} hours, out of its {city} office.", "Acquiring partner: {bank}\nHQ: {city}\nClearing: {n}h\nEscalations: {other_mod}"]
  roster:
    about: mod
    texts: ["{mod} works the {queue} queue and reports to {lead}.", "queue={queue} member={mod} supervisor={lead} shadowing={other_mod}"]
  ledger:
    about: payout
    revised: true
    texts: ["{date} treasury-bot: {payout} is {state}", "As at {date}, finance shows {payout} as {state}."]
  forum: {about: seller, times: [0, 2], texts: ["{seller}: anyone else waiting ages for their money? {other_seller} says it's normal", "Three stars for {seller}. Slower than {other_seller}, nicely wrapped though."]}
filler: ["{topic} {remark}.", "The {queue} queue reports that it {remark}.", "Parcels sent by {carrier} need proof of posting."]
noise: ["Sellers are never asked for a {proof} over chat.", "No payouts run on {weekday}, a bank holiday in {city}.", "Trending this week: second-hand {goods}.", "{other_mod} is out of office; disputes will be reassigned."]
questions:
  - {path: [complaint], answer: handler, texts: ["Who is ruling on {dispute}?", "case owner, {city} claim over the {goods} {reason}"]}
  - {path: [complaint, order>checkout, seller>storefront], answer: owner, texts: ["Who is the person behind the store whose sale is contested in {dispute}?", "Who runs the store that sold a {city} customer the {goods} {reason}?"]}
  - {path: [complaint, order>checkout, seller>storefront, owner>kyc], answer: city, texts: ["Where does the proprietor of the store that made the sale in {dispute} live?", "A {city} customer complained about the {goods} {reason}. Where is the vendor's proprietor based?"]}
  - {path: [complaint, order>checkout, shipper>storefront, guarantor>kyc], answer: proof, texts: ["What identification did the guarantor of the store that dispatched the goods in {dispute} show?", "Which document identified the guarantor of whoever dispatched the {goods} {reason} to {city}?"]}
  - {path: [complaint, appeal>roster, lead>roster], answer: queue, texts: ["What area does the boss of the appeal reviewer on {dispute} cover?", "For the {city} claim over the {goods} {reason}, which cases does the second reviewer's manager deal with?"]}
  - {path: [checkout, seller>storefront, payout>transfer, bank>partner], answer: n, texts: ["How fast is the bank that handles the payout to the vendor of {order}?", "A purchase of {amount} went by {carrier}. How long does the bank paying its vendor take?"]}
  - {path: [checkout, order>complaint.order, handler>roster], answer: lead, texts: ["Who manages the moderator ruling on the complaint about the {amount} purchase sent by {carrier}?", "Whom does the moderator judging the claim on the {amount} sale by {seller} answer to?"]}
  - {path: [complaint, order>checkout, seller>storefront, payout>ledger], answer: state, pick: latest, texts: ["What is the latest on the money owed to the vendor in {dispute}?", "Where does the payout stand now for the store that sold a {city} customer the {goods} {reason}?"]}
  - {path: [storefront, payout>ledger], answer: state, pick: earliest, texts: ["What was the first recorded status of the earnings of {seller}?", "{seller} payout, initial status"]}
  - {path: [complaint, order>checkout], answer: amount, texts: ["Which concerns the dearer purchase, {dispute} or {dispute2}?", "Was more spent on the sale contested in {dispute} than on that in {dispute2}?"]}
  - {path: [checkout, seller>storefront, payout>transfer], answer: bank, texts: ["Are the vendors of {order} and {order2} paid via the same bank?", "Does one institution send the earnings of the stores that sold {order} and {order2}?"]}
