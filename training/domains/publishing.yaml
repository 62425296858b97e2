# Manuscripts, reviewers and rights.
staffed: true
things: {manuscript: code, author: person 0.1, book: name, reader: address 0.5, referee: person, deal: code, house: company 0.7}
lists:
  subject: [beekeeping, polar exploration, medieval trade, sleep, river ecology, early cinema, tax history]
  stage: [in copy-editing, with the typesetter, at second proofs, being indexed, on press, postponed]
  language: [Polish, Korean, Spanish, Turkish, Dutch, Finnish, Italian]
records:
  intake: {about: manuscript, texts: ["{manuscript}: {author}, on {subject}. Working title {book}.", "A typescript about {subject} reached us on {date} from {author}. {colleague} read the first {n} pages on the train and thinks it deserves a proper look. We are calling it {book} and have logged it as {manuscript}.", "Lunch with {author}, who talked of {subject} throughout and insists on the name {book} (file {manuscript})."]}
  report: {about: manuscript, texts: ["From: {reader}\nMy report on {manuscript} is attached. Fee: {amount}.", "The outside opinion on {manuscript} came back on {date} from {reader}. It admires the argument, finds the middle too long and lists {n} slips. We owe {amount} for it.", "Pay {amount} to {reader} for reading {manuscript}."]}
  account: {about: reader, texts: ["{referee} <{reader}>", "{colleague} has recruited {referee} to our panel of readers. Paper copies are not wanted, so send everything to {reader}.", "Sorry for the silence, {reader} is the one I check these days. Yours, {referee}"]}
  bio: {about: referee, texts: ["{referee}, lecturer, {city}.", "{referee} has written {n} papers and, after some years abroad, now holds a chair at the university in {city}.", "Send the parcel to the faculty in {city}, where {referee} teaches."]}
  schedule: {about: book, revised: true, texts: ["{date} {book}: {stage}", "Production met on {date}. {colleague} went through the spring list and said that {book} is {stage}.", "Tell sales that as of {date} {book} is {stage}."]}
  rights: {about: book, texts: ["{book}, {language} rights: {deal}.", "The fair went well. After {n} meetings {colleague} placed {book} for translation into {language}, and the paperwork is being drawn up as {deal}.", "Under {deal} we must supply the artwork of {book} for the {language} edition."]}
  licence: {about: deal, texts: ["{deal}: {house}, advance {amount}.", "By this agreement, {deal}, dated {date}, {house} takes an exclusive licence for {n} years and shall pay {amount} on account of royalties.", "The full advance of {amount} is in from {house}; the remittance quotes {deal}."]}
  partner: {about: house, texts: ["{house}, head office {city}.", "{house} is a family firm that issues some {n} titles a year from its premises in {city}.", "{colleague} flies to {city} to see {house} on home ground."]}
  publicity: {about: author, times: [0, 2], texts: ["{author} will speak on translation at the {city} festival.", "{author} asked how reviewers are chosen.", "New photo of {author} wanted for the book catalogue.", "Train fares of {amount} refunded to {author}."]}
  desk: {about: manuscript, times: [0, 2], texts: ["Similarity check on {manuscript}: nothing found.", "{colleague} removed names from {manuscript} before review.", "{n} figures in manuscript {manuscript} will not open."]}
  jacket: {about: book, times: [0, 2], texts: ["Jacket designer for {book} quoted {amount}.", "Who clears the picture rights for {book}? Ask {colleague}.", "The review copy list for {book} has {n} names."]}
  mail: {about: reader, times: [0, 2], texts: ["From: {reader}\nI cannot review anything more until {date}.", "Password reset sent to {reader}.", "Reviewer guidelines mailed to {reader} by {colleague}."]}
  thanks: {about: referee, times: [0, 2], texts: ["{referee} cannot come to the reviewers' dinner in {city}.", "Tax form outstanding from {referee}.", "{referee} ordered {n} books at a discount."]}
  filing: {about: deal, times: [0, 2], texts: ["Licence {deal} scanned on {date}.", "{colleague} asks if the advance on {deal} is taxable.", "Courier charge of {amount} booked to {deal}."]}
  fair: {about: house, times: [0, 2], texts: ["{house} has a stand at the {city} fair.", "Rights guide posted to {house}.", "{house} moved our call to {weekday}."]}
questions:
  - {path: [intake], answer: subject, texts: ["{manuscript} topic", "What is {author} writing about?"]}
  - {path: [licence], answer: house, texts: ["{deal} licensee", "Which publisher signed {deal}?"]}
  - {path: [intake, rights], answer: language, texts: ["{author} translated into?", "In what language will the work submitted as {manuscript} appear abroad?"]}
  - {path: [intake, report], answer: amount, texts: ["review cost for {book}", "What did the reviewer of {author}'s submission charge?"]}
  - {path: [report, account], answer: referee, texts: ["{manuscript} reviewer's name", "What is the name of the person who assessed {manuscript}?"]}
  - {path: [intake, report, account], answer: referee, texts: ["who refereed {author}", "What is the name of the expert who assessed the submission titled {book}?"]}
  - {path: [intake, rights, licence], answer: house, texts: ["{author}'s foreign publisher", "Which company bought the translation rights to the work submitted as {manuscript}?"]}
  - {path: [licence, rights, intake], answer: author, texts: ["whose book did {house} get for {amount}", "Who wrote the work for which {house} paid {amount} up front?"]}
  - {path: [intake, rights, licence, partner], answer: city, texts: ["{manuscript} foreign publisher based where", "Where is the company that licensed {author}'s book based?"]}
  - {path: [intake, report, account, bio], answer: city, texts: ["{book} reviewer works where", "In which city does the academic who assessed {author}'s submission work?"]}
  - {path: [schedule], answer: stage, pick: latest, texts: ["{book} latest", "How far has {book} got by now?"]}
  - {path: [intake, schedule], answer: stage, pick: latest, texts: ["{author}'s book, current status?", "What is the latest production stage of the work submitted as {manuscript}?"]}
  - {path: [rights, licence], answer: amount, texts: ["bigger foreign advance, {book} or {book2}?", "Did the translation rights to {book} fetch more than those to {book2}?"]}
