# Payments, accounts and fraud cases.
staffed: true
things: {case: code, holder: person, payment: code, account: code, payee: company 0.4, director: person, analyst: person 0.85}
lists:
  scam: [invoice redirection, card skimming, a SIM swap, a fake investment, phishing, a cloned cheque]
  state: [frozen, open, dormant, closed, limited to credits, under review]
  trade: [used cars, scrap metal, event tickets, jewellery, roofing, phone repairs]
  desk: [cards, sanctions, disputes, business banking, recoveries]
records:
  alert:
    about: case
    texts: ["{case} | {holder} | {scam} | txn {payment} | {analyst}", "{holder} came into the branch on {date}, upset, and showed {colleague} a statement with {payment} circled. It looks like {scam}. {analyst} has picked it up under {case}.", "{analyst}, one more for you: {case}, suspected {scam}. The client is {holder} (quote {payment} if you ring)."]
  transfer:
    about: payment
    texts: ["{payment} {date} DR {amount} to {account}", "On {date} we credited {account} with {amount} EUR. The instruction, {payment}, was released by {colleague}.", "The evening batch of {date} ran late, so {amount} reached {account} after the cut-off (our ref {payment})."]
  opening:
    about: account
    texts: ["{account}: {payee}, {city} branch", "{payee} signed the mandate at our {city} branch on {date} and was given the number {account}.", "{colleague} in {city} welcomed {payee} as a client. A cheque book for {account} is in the post."]
  standing:
    about: account
    revised: true
    texts: ["{date} {account} -> {state}", "With effect from {date}, {account} is {state}. Authorised by {colleague}.", "Note for the counter, {date}: treat {account} as {state} until told otherwise."]
  diligence:
    about: payee
    texts: ["KYC {payee}. Sector: {trade}. Director: {director}.", "{director} set up {payee} and still manages it. The income is from {trade}, about {amount} a year.", "Visited {payee} on {date}. They deal in {trade}; the managing director, {director}, showed us round."]
  identity:
    about: director
    texts: ["ID ok: {director}, resident {city}", "{director} brought in a passport and a gas bill for a flat in {city}.", "Post for {director} should go to the home address in {city}, says {colleague}."]
  roster:
    about: analyst
    texts: ["{analyst} / {desk} / ext {n}", "Since {date}, {analyst} has been on the {desk} desk.", "The {desk} group welcomes {analyst}, who reports to {colleague}."]
  case_note: {about: case, times: [0, 2], texts: ["{case}: acknowledgement letter about the disputed payment sent {date}.", "Fraud case {case} was drawn for the quality sample. {colleague} will read it.", "{n} minutes booked to {case} by {colleague}.", "Police have not yet asked where the money in {case} went."]}
  contact: {about: holder, times: [1, 3], texts: ["{holder} asked what it costs to send money abroad.", "Fraud awareness leaflet posted to {holder} on {date}.", "{holder} was quoted a loan of {amount} by {colleague} and declined.", "New PIN ordered for {holder}. Allow {n} days."]}
  screening: {about: payment, times: [0, 2], texts: ["{payment} screened {date}: no list match on sender or recipient.", "The fee on payment {payment} was waived by {colleague}.", "Duplicate advice for {payment} suppressed.", "Copy of the transfer receipt for {payment} requested on {date}."]}
  upkeep: {about: account, times: [0, 2], texts: ["Statement {n} for account {account} printed {date}.", "The owner of {account} has opted for paperless letters.", "{account}: interest certificate reissued by {colleague}."]}
  selling: {about: payee, times: [0, 2], texts: ["{payee} was invited to the business breakfast on {weekday}.", "Card terminal brochure sent to whoever runs the office at {payee}.", "{payee} asked about an overdraft of {amount}. Nothing agreed."]}
  visit: {about: director, times: [0, 2], texts: ["{director} cancelled an appointment with {colleague}.", "{director} asked for a live demo of the company banking app.", "Umbrella left at the counter by {director}, {date}."]}
questions:
  - {path: [alert], answer: scam, texts: ["How was {holder} cheated?", "{case} type of fraud"]}
  - {path: [diligence], answer: director, texts: ["Who runs {payee}?", "boss of {payee}"]}
  - {path: [alert, transfer], answer: amount, texts: ["How much did {holder} lose?", "sum at stake in {case}", "How big is the {case} loss?"]}
  - {path: [alert, roster], answer: desk, texts: ["Which team is {holder}'s investigator in?", "{case} handler's department"]}
  - {path: [transfer, opening], answer: payee, texts: ["Who got {payment}?", "recipient firm of {payment}"]}
  - {path: [transfer, alert], answer: holder, texts: ["Who was tricked into paying {account}?", "victim behind the money in {account}"]}
  - {path: [opening, diligence, identity], answer: city, texts: ["Where does the boss of the firm holding {account} live?", "home town of the person behind {account}"]}
  - {path: [alert, transfer, opening], answer: payee, texts: ["Which firm ended up with {holder}'s money?", "Who was paid in {case}?"]}
  - {path: [alert, transfer, opening, diligence], answer: director, texts: ["Who runs the firm that got {holder}'s money?", "boss of the recipient in {case}"]}
  - {path: [alert, transfer, opening, diligence], answer: trade, texts: ["What does the company {holder} paid do?", "{case} recipient's line of business"]}
  - {path: [transfer, standing], answer: state, pick: latest, texts: ["Is the account that got {payment} blocked now?", "current status of {payment}'s destination"]}
  - {path: [alert, transfer, standing], answer: state, pick: latest, texts: ["Latest on the account {holder} paid into?", "Is the receiving account in {case} still usable?"]}
  - {path: [alert, transfer], answer: amount, texts: ["Who lost more, {holder} or {holder2}?", "bigger loss: {case} or {case2}?"]}
