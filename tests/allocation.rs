//! A simulator that has run a scene runs it again without allocating.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use cushionlab::{Scene, Simulator};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged, and the counter itself allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_warmed_simulator_allocates_nothing() {
    for line in include_str!("data/digests.jsonl").lines() {
        let entry: serde_json::Value = serde_json::from_str(line).unwrap();
        let scene = Scene::from_json(&entry["scene"].to_string()).unwrap();
        let mut simulator = Simulator::new();
        let [cold, warm] = [(); 2].map(|()| {
            let before = ALLOCATIONS.get();
            simulator.run(&scene);
            ALLOCATIONS.get() - before
        });
        assert!(cold > 0 && warm == 0, "{cold} allocations, then {warm}: {line}");
    }
}
