use super::op::{Kind, Op};
pub fn fuse(trace: &[(Kind, Op)]) -> impl Iterator<Item = Op> {
    trace.iter().map(|&(kind, op)| Op { handler: kind.handler, ..op })
}
