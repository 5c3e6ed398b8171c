//! Reading meaning from C's names, and making new ones.

/// `name`, with as many underscores after it as make it free.
pub fn unused(mut name: String, is_taken: impl Fn(&str) -> bool) -> String {
    while is_taken(&name) {
        name.push('_');
    }
    name
}

/// The lower-case words of a sentence, or of a name in either snake case or camel case.
pub fn words(text: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in text.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether one of the words of `text` starts with one of `stems`.
pub fn mentions(text: &str, stems: &[&str]) -> bool {
    words(text).iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)))
}
