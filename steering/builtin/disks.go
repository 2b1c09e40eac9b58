package builtin

import (
	"slices"
	"strings"

	"pirules/internal/shell"
)

// diskWipes are the commands that destroy what a disk holds. A plain write to a disk is found among the call's files.
var diskWipes = []harm{
	{"erases a disk or a partition", []usage{
		{
			programs: []string{
				"mkfs", "mkfs.ext2", "mkfs.ext3", "mkfs.ext4", "mkfs.xfs", "mkfs.btrfs", "mkfs.vfat", "mkfs.fat",
				"mkfs.msdos", "mkfs.exfat", "mkfs.ntfs", "mkfs.f2fs", "mkfs.bcachefs", "mke2fs", "mkdosfs", "mkntfs",
				"mkswap", "newfs", "newfs_apfs", "newfs_hfs", "newfs_msdos", "blkdiscard",
			},
			options: "t= L= b= E= O= U= d=",
			also:    formatsDisk,
		},
		{
			programs: []string{"wipefs"},
			options:  "a|all o|offset= n|no-act|dry-run",
			with:     []string{"all", "offset"},
			also:     namesDisk,
		},
		{programs: []string{"shred"}, also: namesDisk},
		{programs: []string{"badblocks"}, with: []string{"w"}, also: namesDisk},
		{programs: []string{"ddrescue"}, also: copiesToDisk},
		{programs: []string{"cryptsetup"}, verbs: []string{"luksFormat", "luksErase", "erase"}, also: namesDisk},
		{programs: []string{"nvme"}, verbs: []string{"format", "sanitize", "delete-ns"}},
		{programs: []string{"hdparm"}, with: []string{"security-erase", "security-erase-enhanced"}},
		{programs: []string{"zpool"}, verbs: []string{"create"}, without: []string{"n"}, also: namesDisk},
		// macOS.
		{
			programs: []string{"diskutil"},
			verbs: []string{
				"erase*", "partition[dD]isk", "zero[dD]isk", "random[dD]isk", "secure[eE]rase", "reformat",
				"[aA][pP]* delete[VvCc]*", "[aA][pP]* erase*", "apple[rR]* create",
			},
		},
		{programs: []string{"asr"}, verbs: []string{"restore"}, with: []string{"erase"}},
		// Windows.
		{programs: []string{"format", "format.com"}, tasks: []string{"[a-zA-Z]:"}},
		{programs: []string{"format-volume", "clear-disk", "remove-partition"}},
		{programs: []string{"diskpart"}, also: erasesByScript},
	}},
	{"changes a disk's partitions", []usage{
		{
			programs: []string{"sgdisk"},
			options:  "n|new= t= c= b= d|delete= l|load-backup= R|replicate= P|dry-run",
			with:     []string{"Z", "z", "o", "zap", "zap-all", "clear", "delete", "load-backup", "replicate"},
			also:     namesDisk,
		},
		{programs: []string{"parted"}, tasks: []string{"mklabel", "mktable", "rm"}, also: namesDisk},
		{
			programs: []string{"sfdisk"},
			options: "l|list F|list-free d|dump J|json s|show-size g|show-geometry V|verify n|no-act " +
				"X= Y= O= o= u= w= W=",
			without: []string{"list", "list-free", "dump", "json", "show-size", "show-geometry", "verify", "no-act"},
			also:    namesDisk,
		},
		{programs: []string{"fdisk", "gdisk"}, without: []string{"l", "list"}, also: isScriptedOnDisk},
	}},
	{"destroys a volume or a pool of disks", []usage{
		{programs: []string{"mdadm"}, with: []string{"C", "create", "zero-superblock"}},
		{programs: []string{"lvremove", "vgremove", "pvremove", "pvcreate"}, without: []string{"t", "test"}},
		{programs: []string{"zpool", "zfs"}, verbs: []string{"destroy", "labelclear"}, without: []string{"n"}},
		{programs: []string{"btrfs"}, verbs: []string{"sub* del*"}},
	}},
	{"deletes everything in the destination that the source lacks", []usage{
		{programs: []string{"robocopy"}, with: []string{"mir", "purge"}, without: []string{"l"}, also: copiesOverWork},
	}},
}

// isDisk reports the path of a device that stores data.
func isDisk(file shell.Word) bool {
	name := file.String()
	if strings.Contains(strings.ToLower(name), `\\.\physicaldrive`) {
		return true
	}
	device, inDev := strings.CutPrefix(name, "/dev/")
	harmless := []string{
		"null", "zero", "full", "random", "urandom", "std", "fd/", "tty", "pts/", "shm/", "tcp/", "udp/", "loop",
		"ram", "zram", "console", "kmsg", "cu.", "serial/",
	}
	return inDev && !slices.ContainsFunc(harmless, func(start string) bool { return strings.HasPrefix(device, start) })
}

func namesDisk(r run) bool { return slices.ContainsFunc(r.Operands, isDisk) }

// formatsDisk is namesDisk for mkfs, whose operand is taken for a disk when it is wholly unknown.
func formatsDisk(r run) bool {
	// To mke2fs, -n is a dry run. To the programs for FAT, it gives a label.
	isExt := strings.HasPrefix(r.program, "mkfs.ext") || r.program == "mke2fs"
	if isExt && r.Has("n") {
		return false
	}
	// To mkfs.xfs, -N is a dry run. To mke2fs, it gives a number of inodes.
	if r.program == "mkfs.xfs" && r.Has("N") {
		return false
	}
	target := r.Operand(0)
	mayBeDisk := target.String() == unknownText && !target.IsFresh()
	return mayBeDisk || namesDisk(r)
}

func copiesToDisk(r run) bool { return isDisk(r.Operand(1)) }

// isScriptedOnDisk reports a partition editor that is given its orders in advance.
func isScriptedOnDisk(r run) bool {
	_, hasOrders := r.command.Stdin().Literal()
	return hasOrders && namesDisk(r)
}

func erasesByScript(r run) bool {
	orders := strings.Fields(strings.ToLower(r.command.Stdin().String()))
	return r.Has("s") || holdsAny(orders, []string{"clean", "format", "delete"})
}

func copiesOverWork(r run) bool {
	return !isDisposable(strings.ReplaceAll(r.Operand(1).String(), `\`, "/"))
}
