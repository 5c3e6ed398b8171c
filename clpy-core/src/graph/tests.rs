//! What cannot be provoked through the public interface: a driver that fails late.

use crate::device::Device;
use crate::opencl::Status;
use crate::{Array, DType, Error, Number, ops};

fn plus_one(array: &Array) -> Array {
    ops::ADD.apply(&[array.into(), 1.into()]).unwrap()
}

#[test]
fn a_late_failure_reaches_its_dependants_and_nothing_else() {
    let device = Device::current().unwrap();
    let stream = device.new_stream().unwrap();
    stream.make_current();
    let before = Array::zeros(&[], DType::Int32).unwrap();
    stream.synchronize().unwrap();

    let victim = plus_one(&before);
    device.flush(Some(&stream)).unwrap();
    let status = Status { call: "clFinish", code: -5 };
    assert!(stream.drain(|queue| queue.finish().and(Err(status))).is_err());

    let (dependant, bystander) = (plus_one(&plus_one(&victim)), plus_one(&before));
    stream.synchronize().unwrap();
    for array in [&victim, &dependant, &plus_one(&dependant)] {
        let Err(Error::Deferred { cause, .. }) = array.item() else { panic!("it read as valid") };
        assert!(matches!(*cause, Error::Driver(cause) if cause == status));
    }
    assert_eq!(bystander.item().unwrap().number(), Number::Int(1));

    // Overwriting all of a failed array makes it good again.
    victim.assign(7.into()).unwrap();
    assert_eq!(victim.item().unwrap().number(), Number::Int(7));
}
