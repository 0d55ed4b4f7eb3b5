//! The memory that Linux allots to this process, as for a container or a cluster's job.
//!
//! A limit may be set on the process's own control group or on any above it, in either version of them.

use std::fs::read_to_string;
use std::path::Path;

/// The least of the limits, in bytes, on the file system that begins at `root`.
pub(crate) fn memory_limit(root: &Path) -> Option<u64> {
    let read = |name| std::fs::read(root.join("proc/self").join(name)).ok();
    let (groups, mounts) = (read("cgroup")?, read("mountinfo")?);
    let groups = String::from_utf8_lossy(&groups);
    String::from_utf8_lossy(&mounts).lines().filter_map(|it| limit_under(it, &groups, root)).min()
}

/// `mount` is a line like `40 36 0:36 /top /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory`, and
/// `groups` has lines like `4:memory:/top/job`, or `0::/top/job` for version 2.
fn limit_under(mount: &str, groups: &str, root: &Path) -> Option<u64> {
    let has = |list: &str, name| list.split(',').any(|own| own == name);
    let (places, system) = mount.split_once(" - ")?;
    let (controller, file) = match Vec::from_iter(system.split(' '))[..] {
        ["cgroup2", ..] => ("", "memory.max"),
        ["cgroup", _, options] if has(options, "memory") => ("memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    let [_, _, _, top, folder, ..] = Vec::from_iter(places.split(' '))[..] else { return None };
    let mut groups = groups.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
    let (_, own) = groups.find(|(controllers, _)| has(controllers, controller))?;
    // A container may be shown its own group alone, under another name.
    let own = Path::new(own).strip_prefix(top).unwrap_or("".as_ref());
    let folder = root.join(folder.trim_start_matches('/'));
    let limit = |group| read_to_string(folder.join(group).join(file)).ok()?.trim().parse().ok();
    own.ancestors().filter_map(limit).min()
}

#[cfg(test)]
mod tests {
    use std::fs;

    const UNIFIED: &str = "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate";

    fn limit(groups: &str, mounts: &str, limits: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let own = [("proc/self/cgroup".into(), groups), ("proc/self/mountinfo".into(), mounts)];
        let limits = limits.iter().map(|&(name, text)| (format!("sys/fs/cgroup/{name}"), text));
        for (name, text) in limits.chain(own) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        super::memory_limit(root.path())
    }

    #[test]
    fn a_job_has_the_least_limit_of_its_groups() {
        let limits = [
            ("slurm/memory.max", "9000"),
            ("slurm/job_7/memory.max", "4000"),
            ("slurm/job_7/step_0/memory.max", "max"),
            ("slurm/job_8/memory.max", "1000"),
        ];
        assert_eq!(limit("0::/slurm/job_7/step_0", UNIFIED, &limits), Some(4000));
        assert_eq!(limit("0::/slurm/job_8", UNIFIED, &limits), Some(1000));
        assert_eq!(limit("0::/user", UNIFIED, &limits), None);
    }

    #[test]
    fn version_1_is_read_where_it_has_the_memory() {
        let mounts = "37 36 0:33 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct\n\
                      40 36 0:36 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory\n\
                      46 36 0:42 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw";
        let limits = [
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/other/memory.limit_in_bytes", "1000"),
            ("memory/job_7/memory.limit_in_bytes", "4000"),
            ("memory/job_7/step_0/memory.limit_in_bytes", "5000"),
        ];
        let groups = "5:cpu,cpuacct:/other\n4:memory:/job_7/step_0\n0::/other";
        assert_eq!(limit(groups, mounts, &limits), Some(4000));
    }

    #[test]
    fn a_container_has_its_group_at_the_top() {
        assert_eq!(limit("0::/", UNIFIED, &[("memory.max", "2000")]), Some(2000));
        let mount = "40 36 0:36 /docker/a1 /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory";
        let limits = [
            ("memory/memory.limit_in_bytes", "3000"),
            ("memory/inner/memory.limit_in_bytes", "2000"),
        ];
        assert_eq!(limit("4:memory:/docker/a1/inner", mount, &limits), Some(2000));
        assert_eq!(limit("4:memory:/", mount, &limits), Some(3000));
    }
}
