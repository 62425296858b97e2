# The production inbox of a music festival: artist bookings, agents, stages and hired kit.
staffed: false
things: {booking: bk-9999|bk99-~~~, act: The <Word>s|DJ <Word>|<Family> & the <Word>s, mail: <word>@~~~talent.example|~.<word>@fieldcrew.example 0.4, human: person, stage: <Word> Tent|<Word> Stage|<Word> Barn 0.6, hire: HIRE/999/^, supplier: company 0.5}
roles: {agent: mail, manager: mail}
lists:
  genre: [brass band, dub, sea shanty, synth pop, desert blues, bluegrass]
  slot: [opening // first, teatime // late afternoon, sunset // dusk, headline // top-of-the-bill, after-hours // late-night]
  kit: [line array, LED wall, monitor desk, follow spots, twin generator]
  topic: [Wristband exchange, The load-in road, Artist catering, The sound curfew, Stage signage]
  remark: [depends on the mud, needs more volunteers, is on the site plan, went fine last summer]
records:
  offer:
    about: booking
    texts:
      - "From: {other_mail}\nTo: {other_mail}\nSubject: confirmed! {booking}\n\n{act} take the {slot} {genre} set on {stage}."
      - "From: {other_mail}\nTo: programme@fieldcrew.example\nSubject: Re: {slot} {genre} set\n\nyes, it's {act}, on {stage}. ref {booking}\n\n> did we fill it after {other_act} said no?"
  advance:
    about: act
    texts:
      - "From: {agent}\nTo: {other_mail}\nSubject: {act} advance\n\nI'm their agent, so send it all to me. Touring party of {n}."
      - "From: {other_mail}\nTo: {other_mail}\nSubject: Fwd: passes\n\n> Artist: {act}\n> Party: {n}\n> Agent: {agent}"
  contact:
    about: mail
    texts:
      - "From: {mail}\nTo: {other_mail}\nSubject: for the contact sheet\n\nHiya, {human} here, working out of {city}."
      - "From: office@fieldcrew.example\nTo: {other_mail}\nSubject: address book\n\n{human} | {city} | {mail}"
  plot:
    about: stage
    texts:
      - "From: {manager}\nTo: {other_mail}\nSubject: my patch\n\nI'm managing {stage} this year. Our kit is on {hire}."
      - "From: {other_mail}\nTo: {other_mail}\nSubject: Re: {stage}\n\nKit order {hire}, stage manager {manager}.\n\n> same rig as {other_stage}?"
  quote:
    about: hire
    texts:
      - "From: {other_mail}\nTo: tech@fieldcrew.example\nSubject: {hire}\n\n{supplier} will bring the {kit} for £{amount}."
      - "From: tech@fieldcrew.example\nTo: {other_mail}\nSubject: Re: quote\n\nAccepted as {hire}.\n\n> {kit}, £{amount}, from {supplier}"
  delivery:
    about: supplier
    texts:
      - "From: {other_mail}\nTo: gate@fieldcrew.example\nSubject: trucks\n\nExpect {supplier} on {weekday}, driving from {city}."
      - "From: gate@fieldcrew.example\nTo: {other_mail}\nSubject: Re: {supplier}\n\nPass issued.\n> load-in {weekday}, depot {city}"
  fee:
    about: act
    revised: true
    texts:
      - "From: {other_mail}\nTo: money@fieldcrew.example\nSubject: fee, {date}\n\n{act} are asking £{amount}."
      - "From: money@fieldcrew.example\nTo: {other_mail}\nSubject: Re: {act}\n\n£{amount} as of {date}.\n> where's the fee at?"
filler: ["{topic} {remark}.", "{colleague} reckons it {remark}."]
noise: ["From: {other_mail}\nTo: all@fieldcrew.example\nSubject: site walk {weekday}\n\n{topic} {remark}.", "From: {other_mail}\nTo: {other_mail}\nSubject: Re: lift from {city}\n\nRoom for one.\n> any agents or crew driving?"]
questions:
  - {path: [offer], answer: stage, texts: ["Which stage is {booking} on?", "stage for {booking}"]}
  - {path: [offer, act>advance], answer: n, texts: ["How many people travel with the act playing the {slot} {genre} set?", "How big is the touring party of the act on {booking}?"]}
  - {path: [offer, act>advance, agent>contact], answer: human, texts: ["What is the name of the agent of the act booked under {booking}?", "Who represents the band in the {slot} {genre} set?"]}
  - {path: [offer, stage>plot, manager>contact], answer: city, texts: ["Where is the manager of the stage that {act} play on based?", "Which city is home to whoever runs the stage with the {slot} {genre} set?"]}
  - {path: [offer, stage>plot, hire>quote], answer: kit, texts: ["What equipment was hired for the stage where {act} appear?", "What kit is rented for the stage hosting the {slot} {genre} set?"]}
  - {path: [offer, stage>plot, hire>quote, supplier>delivery], answer: weekday, texts: ["On what day does the firm supplying the stage for {booking} arrive?", "When is load-in for the company equipping the stage with the {slot} {genre} set?"]}
  - {path: [contact, mail>advance.agent, act>offer.act], answer: stage, texts: ["On which stage is the act that {human} represents playing?", "Where does the client of agent {human} perform?"]}
  - {path: [offer, act>fee], answer: amount, pick: latest, texts: ["What is the latest fee for the act in the {slot} {genre} set?", "Current fee for the act on {booking}?"]}
  - {path: [contact, mail>advance.agent, act>fee], answer: amount, pick: earliest, texts: ["What did the act represented by {human} first ask for?", "What was the original fee for the band whose agent is {human}?"]}
  - {path: [offer, act>advance], answer: n, texts: ["Which act brings more people, the one on {booking} or on {booking2}?", "Compare the touring parties for {booking} and {booking2}."]}
  - {path: [plot, hire>quote, supplier>delivery], answer: city, texts: ["Do the kit suppliers for {stage} and {stage2} drive from the same city?", "Where are the depots of the firms equipping {stage} and {stage2}?"]}
