# The mail archive of a residential estate agency: listings, offers, escrow and closers.
staffed: false
things: {listing: MLS 9999999|MLS-^999999, offer: OF-99999, escrow: 99-99999-^^, closer: address 0.3, person: person, title: <Family> Title Company|<Word> Title & Trust 0.6, desk: frontdesk@<word>.example|team.<word>@homes.example 0.8}
lists:
  home: [bungalow, townhouse, duplex, ranch house, loft, farmhouse]
  feature: [pool, wraparound porch, finished basement, solar roof, boat dock]
  loan: [cash, a fixed-rate loan, a bridge loan, seller financing]
  topic: [The open house, Staging, The lockbox, The yard sign, The photo shoot]
  remark: [is set for the weekend, went well, is on my list, needs the seller's okay]
records:
  listed:
    about: listing
    texts:
      - "From: {desk}\nTo: agents@homes.example\nSubject: Under contract: {listing}\n\nThe {home} with the {feature} has accepted offer {offer}."
      - "From: broker@homes.example\nTo: {desk}\nSubject: Re: {home} with {feature}\n\nThe seller accepted offer {offer}.\n\n> Any news on {listing}?"
  accepted:
    about: offer
    texts:
      - "From: {other_desk}\nTo: files@homes.example\nSubject: Offer {offer}\n\nThe buyer is paying with {loan}. Escrow {escrow} is open."
      - "From: files@homes.example\nTo: {other_desk}\nSubject: Re: paperwork\n\nFiled, thanks.\n\n> Offer: {offer}\n> Paying with: {loan}\n> Escrow: {escrow}"
  opened:
    about: escrow
    texts:
      - "From: {closer}\nTo: {other_desk}\nSubject: Escrow {escrow}\n\nI am your closer. We hold a deposit of ${amount}."
      - "From: {other_desk}\nTo: files@homes.example\nSubject: Fwd: receipt\n\n> Deposit of ${amount} received in escrow {escrow}. The closer is {closer}."
  directory:
    about: closer
    texts:
      - "From: contacts@homes.example\nTo: {other_desk}\nSubject: Address book\n\nName: {person}\nEmail: {closer}\nTitle company: {title}"
      - "From: {closer}\nTo: {other_desk}\nSubject: Re: your details\n\n{person}, at {title}.\n\n> Could we have your name and title company?"
  office:
    about: title
    texts:
      - "From: {other_desk}\nTo: agents@homes.example\nSubject: {title}\n\nTheir office is in {city} and they close in {n} days."
      - "From: broker@homes.example\nTo: {other_desk}\nSubject: Re: signing\n\n{city} office. They close in {n} days.\n\n> Where is {title}?"
  appraisal:
    about: offer
    revised: true
    texts:
      - "From: reports@valuers.example\nTo: {other_desk}\nSubject: Appraisal {date}\n\nThe appraisal for offer {offer} is ${amount}."
      - "From: {other_desk}\nTo: files@homes.example\nSubject: Re: {offer}\n\nAppraised at ${amount} on {date}.\n\n> Is the appraisal in?"
filler: ["{topic} {remark}.", "{topic} in {city} {remark}."]
noise: ["From: {other_desk}\nTo: agents@homes.example\nSubject: {weekday} tour\n\n{topic} {remark}.", "From: broker@homes.example\nTo: {other_desk}\nSubject: Re: escrow class\n\nIt is in {city}.\n\n> Where do new agents go?"]
questions:
  - {path: [listed], answer: offer, texts: ["Which offer was accepted on {listing}?", "accepted offer {listing}"]}
  - {path: [listed, offer>accepted], answer: loan, texts: ["How is the buyer of the {home} with the {feature} paying?", "What is the buyer paying with in the offer accepted on {listing}?"]}
  - {path: [listed, offer>accepted, escrow>opened], answer: amount, texts: ["What deposit is in escrow for the offer accepted on {listing}?", "How big is the escrow deposit for the offer on the {home} with the {feature}?"]}
  - {path: [listed, offer>accepted, escrow>opened, closer>directory], answer: person, texts: ["What is the name of the closer on the escrow for the offer accepted on {listing}?", "Who is the closer on the escrow for the {home} with the {feature}?"]}
  - {path: [accepted, escrow>opened, closer>directory, title>office], answer: city, texts: ["Where is the office of the title company of the closer on the escrow for offer {offer}?", "In which city is the title company whose closer handles offer {offer}?"]}
  - {path: [opened, closer>directory, title>office], answer: n, texts: ["In how many days does the title company of the closer on escrow {escrow} close?", "Days to close at the title company handling {escrow}?"]}
  - {path: [directory, closer>opened.closer, escrow>accepted.escrow], answer: loan, texts: ["How is the buyer paying in the escrow where {person} is the closer?", "What is the buyer paying with on the offer whose escrow {person} closes?"]}
  - {path: [listed, offer>appraisal], answer: amount, pick: latest, texts: ["What is the latest appraisal for the offer on the {home} with the {feature}?", "Latest appraisal for the offer on {listing}?"]}
  - {path: [listed, offer>appraisal], answer: amount, pick: earliest, texts: ["What was the first appraisal for the offer accepted on {listing}?", "What was the {home} with the {feature} first appraised at?"]}
  - {path: [listed, offer>accepted, escrow>opened], answer: amount, texts: ["Which has the larger escrow deposit, {listing} or {listing2}?", "Compare the deposits in escrow for {listing} and {listing2}."]}
  - {path: [opened, closer>directory], answer: title, texts: ["Are the closers on escrows {escrow} and {escrow2} at the same title company?", "Which title companies do the closers of {escrow} and {escrow2} work at?"]}
