/// An error is a message for the user or the model. It never holds a secret.
pub type Result<T> = std::result::Result<T, String>;
