//! Common words, folded. A word that both English and another language use much, such as "is", "in" or "no", is in
//! neither list.

pub const ENGLISH: &str = "
    about add after again and any are aren't bad because been before better between both but by can can't cannot cant clear
    clearly code could couldn't did didn't didnt does doesn't doesnt don't done dont each easy enough every everything few
    find fine from good great hard has hasn't have haven't her here his how i'd i'm if into isn't isnt it it's its job
    just like looks made make many maybe missing more most much my need needs nice not nothing of ok okay only or other our
    out overall please really same see seems she short should since some such than thanks that that's the their them then
    there these they thing think this those too up use used very wasn't well were what when where which while who why
    with without work works would write written wrong yes you your";

pub const ENDINGS: [&str; 13] =
    ["'s", "ed", "ing", "ly", "tion", "tions", "ness", "less", "ous", "ity", "try", "ogy", "ful"];

/// Spanish, Portuguese, French, Italian, German, Dutch, the Nordic languages, Polish, Czech, Turkish, Finnish, Hungarian,
/// Romanian, Indonesian, Tagalog, Vietnamese, Swahili and romanised Hindi, in that order.
pub const FOREIGN: &str = "
    el la los las una un unos es esta estan este esto pero por para que del en muy bien bueno buena buen mal falta faltan
    tiene tienen trabajo hay mas como se su tu lo le de mucho nada todo claro gracias excelente entiendo deberia mejor gusto
    nao muito uma sem bom boa mais tem sao da dos das na voce foi trabalho bem ficou obrigado otimo
    les des une est et pas ne du dans avec mais tres sont il je ce cette qui sur au aux bon bonne manque trop votre vous
    c'est n'est n'a j'ai merci peu beaucoup ton ta
    di che gli della sono molto questo questa nel manca mancano ma anche buon lavoro bene troppo ottimo chiaro poco ha
    der die und ist nicht ein eine einen den dem mit auf zu sehr gut gute aber fehlt fehlen sind ich es von fur keine
    kein arbeit dein deine gemacht auch wird leider
    het een niet zijn maar goed erg ook dat voor ik geen ontbreekt heel veel je wel
    och att inte ar det som pa av mycket bra saknas og ikke jeg meget til mangler
    nie jest sie bardzo ale brak brakuje praca dobra dobrze jsou neni velmi chybi prace
    bir ve bu cok icin degil ama iyi eksik yok daha guzel olmus
    ei ja ole hyva mutta puuttuu oli nem az egy nagyon hogy foarte nu si sunt lipseste
    yang dan tidak ini itu dengan untuk ada sangat bagus kurang sudah tetapi belum jelas
    ang ng mga ay hindi sa pero walang maganda
    khong cua rat nhung duoc bai thieu va
    kwa ya wa ni sana lakini hakuna nzuri
    hai hain nahi nahin bahut accha acha ka ki ke mein aur yeh lekin";
