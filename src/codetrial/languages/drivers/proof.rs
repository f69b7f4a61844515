// Follows the tests, in a module that the answer cannot name. It is compiled for every answer, so it
// keeps off the library's generic code: a Mutex and a File would add a quarter to the build.
mod UNGUESSABLE_proof {
    use ::std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    extern "C" {
        fn read(file: i32, into: *mut [u8; 32], size: usize) -> isize;
        fn write(file: i32, from: *const u8, size: usize) -> isize;
    }

    static mut SECRET: [u8; 32] = [0; 32];
    // The address of a String that is never freed, since any thread may panic.
    static LAST_PANIC: AtomicUsize = AtomicUsize::new(0);

    extern "C" fn begin() {
        unsafe { read(0, ::std::ptr::addr_of_mut!(SECRET), 32) };
    }

    // Ahead of any initialiser of the answer's.
    #[used]
    #[link_section = ".preinit_array"]
    static FIRST: extern "C" fn() = begin;

    pub fn passes<T: Outcome>(test: fn() -> T) -> bool {
        match ::std::panic::catch_unwind(test) {
            Ok(outcome) => outcome.is_good(),
            Err(_) => false,
        }
    }

    pub trait Outcome { fn is_good(self) -> bool; }
    impl Outcome for () { fn is_good(self) -> bool { true } }
    impl<T, E> Outcome for Result<T, E> { fn is_good(self) -> bool { self.is_ok() } }

    fn say(text: &str) {
        unsafe { write(0, text.as_ptr(), text.len()) };
    }

    #[no_mangle]
    extern "C" fn main() -> i32 {
        ::std::panic::set_hook(Box::new(|panic| {
            LAST_PANIC.store(Box::into_raw(Box::new(::std::format!("{}", panic))) as usize, SeqCst)
        }));
        if TESTS {
            unsafe { write(0, ::std::ptr::addr_of!(SECRET) as *const u8, 32) };
        } else {
            say("a test failed: ");
            match LAST_PANIC.load(SeqCst) {
                0 => {}
                last => say(unsafe { &*(last as *const String) }),
            }
        }
        0
    }
}
