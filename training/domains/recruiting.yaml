# A recruitment agency: candidates, vacancies, employers and interview panels.
things: {candidate: person, vacancy: REQ-9999|vac/99/999 0.4, employer: company 0.6, recruiter: person 0.8, desk: <Word> Desk 0.7, referee: person 0.2, mailbox: address}
roles: {sourcer: recruiter, head: recruiter}
lists:
  job: [payroll officer, site engineer, data analyst, ward sister // senior nurse, pastry chef, quantity surveyor, fleet planner // transport planner]
  hobby: [fell running // running in the hills, bell ringing, beekeeping // keeping bees, sea kayaking, choral singing // singing in a choir]
  contract: [permanent, fixed term, temp to perm, part time]
  stage: [longlisted, phone screen, panel interview, offer made, on hold]
  verdict: [outstanding, dependable, promising, uneven]
  topic: [Right-to-work checking, The job board contract, Interview coaching, The salary survey, Our CV template]
  remark: [takes longer than it should, changes next quarter, was praised by candidates, needs an owner, is on the training agenda]
records:
  intake:
    about: candidate
    texts:
      - "Met {candidate} today, a {job} from {city} who spends weekends on {hobby}. I have put them forward for {vacancy}. {referee} will give a reference."
      - "Shortlist note for {vacancy}: the strongest is {candidate} ({job}, {city}). Talked warmly about {hobby}. Names {referee} as referee. Interviewed straight after {other_candidate}."
      - "Candidate: {candidate}\nNow: {job}, {city}\nInterests: {hobby}\nApplied to: {vacancy}\nReferee: {referee}"
  advert:
    about: vacancy
    texts: ["Our client {employer} is hiring on a {contract} basis at {amount} a year. Quote {vacancy} when you ring {recruiter}. Research by {sourcer}.", "{recruiter} has taken on {vacancy} for {employer}, with {sourcer} doing the sourcing. It is {contract} and pays {amount}. Do not merge it with {other_vacancy}."]
  terms:
    about: employer
    texts: ["After some haggling {employer} accepted a rebate period of {n} weeks. Interviews are at their {city} premises.", "Visited {employer} in {city}. Pleasant people, slow to decide. Terms signed with a {n}-week rebate."]
  welcome:
    about: recruiter
    texts: ["Say hello to {recruiter}, who joins {desk} after {n} years in recruitment. Mail: {mailbox}.", "{desk} is where you will find {recruiter} <{mailbox}>, {n} years in the trade."]
  team:
    about: desk
    texts: ["{head} heads {desk} from our {city} branch.", "Branch news from {city}: {desk} had a record month under its head, {head}."]
  reference:
    about: referee
    texts: ["Rang {referee}, a director in {city}, who called the applicant {verdict}.", "To whom it may concern,\nI found my former colleague {verdict}.\nYours faithfully,\n{referee}, {city}"]
  autoreply: {about: mailbox, texts: ["From: {mailbox}\nSubject: Out of office\n\nAt a careers fair, back on {weekday}.", "Calendar: {mailbox} is away and returns {weekday}."]}
  progress:
    about: candidate
    revised: true
    texts: ["{date} | {candidate} | {stage}", "Told {candidate} on {date} where the application stands: {stage}."]
  chase: {about: vacancy, times: [0, 1], texts: ["The advert for {vacancy} has a typo in it.", "anyone got the job description for {vacancy}? not on the drive"]}
filler: ["{topic} {remark}.", "The {city} branch says it {remark}.", "{topic} {remark}, according to {colleague}."]
noise: ["Good {job} candidates are scarce in {city}.", "{other_recruiter} rang the placement bell on {weekday}.", "{topic} {remark}. Ask your desk head."]
questions:
  - {path: [intake], answer: referee, texts: ["Who is the referee for {candidate}?", "Who vouches for the {job} from {city}?"]}
  - {path: [intake, referee>reference], answer: verdict, texts: ["What did the referee of {candidate} say about them?", "How did the referee describe the {job} who enjoys {hobby}?"]}
  - {path: [intake, vacancy>advert, employer>terms], answer: city, texts: ["Where is the firm behind the opening that {candidate} applied for?", "In which town is the employer that the {job} from {city} hopes to join?"]}
  - {path: [intake, vacancy>advert, recruiter>welcome], answer: n, texts: ["How experienced is the recruiter handling the post that {candidate} wants?", "How many years has the recruiter behind the application of the {job} keen on {hobby} been in the trade?"]}
  - {path: [intake, vacancy>advert, recruiter>welcome, desk>team], answer: head, texts: ["Who heads the desk of the recruiter handling the vacancy that {candidate} applied to?", "A {job} from {city} applied for a post. Who is the desk head of its recruiter?"]}
  - {path: [intake, vacancy>advert, sourcer>welcome, mailbox>autoreply], answer: weekday, texts: ["When does the researcher for the vacancy that {candidate} applied to return?", "On what day is the person back who sources for the post wanted by the {job} who likes {hobby}?"]}
  - {path: [advert, sourcer>welcome, desk>team], answer: city, texts: ["Which branch houses the desk of the person sourcing for {vacancy}?", "Where is the desk of the researcher on the {contract} post at {employer}?"]}
  - {path: [advert, vacancy>intake.vacancy, referee>reference], answer: city, texts: ["Where is the referee of the applicant for {vacancy}?", "{vacancy} applicant's referee, which city?"]}
  - {path: [intake, candidate>progress], answer: stage, pick: latest, texts: ["What stage has the {job} from {city} most recently reached?", "Where does the application of the {job} who enjoys {hobby} stand now?"]}
  - {path: [reference, referee>intake.referee, candidate>progress], answer: stage, pick: earliest, texts: ["What was the first recorded stage of the applicant that {referee} vouched for?", "At what stage did the candidate with a reference from {referee} start?"]}
  - {path: [intake, vacancy>advert], answer: amount, texts: ["Who applied for the better-paid job, {candidate} or {candidate2}?", "Compare the salaries of the posts that {candidate} and {candidate2} are up for."]}
  - {path: [advert, employer>terms], answer: n, texts: ["Which has the longer rebate period, the employer behind {vacancy} or {vacancy2}?", "Do the clients for {vacancy} and {vacancy2} get the same rebate?"]}
