package builtin

import (
	"slices"
	"strings"

	"pirules/internal/shell"
)

// What a row of diskWipes does.
const (
	erasesDisk     = "erases a disk or a partition"
	overwritesDisk = "writes over a disk"
	repartitions   = "changes a disk's partitions"
	destroysVolume = "destroys a volume or a pool of disks"
)

// diskWipes are the commands that destroy what a disk holds.
var diskWipes = []usage{
	// Linux and the BSDs.
	{
		programs: []string{
			"mkfs", "mkfs.ext2", "mkfs.ext3", "mkfs.ext4", "mkfs.xfs", "mkfs.btrfs", "mkfs.vfat", "mkfs.fat",
			"mkfs.msdos", "mkfs.exfat", "mkfs.ntfs", "mkfs.f2fs",
			"mkfs.bcachefs", "mke2fs", "mkdosfs", "mkntfs", "mkswap", "newfs",
			"newfs_apfs", "newfs_hfs", "newfs_msdos", "blkdiscard",
		},
		options: "t= L= b= E= O= U= d=",
		also:    formatsDisk,
		does:    erasesDisk,
	},
	{
		programs: []string{"wipefs"},
		options:  "a|all o|offset= n|no-act",
		with:     []string{"all", "offset"},
		without:  []string{"no-act"},
		also:     namesDisk,
		does:     erasesDisk,
	},
	{programs: []string{"shred"}, also: namesDisk, does: erasesDisk},
	{programs: []string{"badblocks"}, with: []string{"w"}, also: namesDisk, does: erasesDisk},
	{
		programs: []string{"cryptsetup"},
		verbs:    []string{"luksFormat", "luksErase", "erase"},
		also:     namesDisk,
		does:     erasesDisk,
	},
	{programs: []string{"nvme"}, verbs: []string{"format", "sanitize", "delete-ns"}, does: erasesDisk},
	{programs: []string{"hdparm"}, with: []string{"security-erase", "security-erase-enhanced"}, does: erasesDisk},
	{programs: []string{"dd", "gdd", "dcfldd"}, also: writesToDisk, does: overwritesDisk},
	{programs: []string{"tee"}, also: namesDisk, does: overwritesDisk},
	{programs: []string{"cp", "ddrescue"}, also: copiesToDisk, does: overwritesDisk},
	{
		programs: []string{"sgdisk"},
		options:  "n|new= t= c= b= d|delete= l|load-backup= R|replicate=",
		with:     []string{"Z", "z", "o", "zap", "zap-all", "clear", "delete", "load-backup", "replicate"},
		without:  []string{"P"},
		also:     namesDisk,
		does:     repartitions,
	},
	{programs: []string{"parted"}, tasks: []string{"mklabel", "mktable", "rm"}, also: namesDisk, does: repartitions},
	{
		programs: []string{"sfdisk"},
		options:  "l|list F|list-free d|dump J|json s|show-size g|show-geometry V|verify n|no-act X= Y= O= o= u= w= W=",
		without:  []string{"list", "list-free", "dump", "json", "show-size", "show-geometry", "verify", "no-act"},
		also:     namesDisk,
		does:     repartitions,
	},
	{programs: []string{"fdisk", "gdisk"}, without: []string{"l", "list"}, also: isScriptedOnDisk, does: repartitions},
	{programs: []string{"mdadm"}, with: []string{"C", "create", "zero-superblock"}, does: destroysVolume},
	{
		programs: []string{"lvremove", "vgremove", "pvremove", "pvcreate"},
		without:  []string{"t", "test"},
		does:     destroysVolume,
	},
	{
		programs: []string{"zpool", "zfs"},
		verbs:    []string{"destroy", "labelclear"},
		without:  []string{"n"},
		does:     destroysVolume,
	},
	{programs: []string{"btrfs"}, verbs: []string{"sub* del*"}, does: destroysVolume},
	{programs: []string{"zpool"}, verbs: []string{"create"}, without: []string{"n"}, also: namesDisk, does: erasesDisk},

	// macOS.
	{
		programs: []string{"diskutil"},
		verbs: []string{
			"erase*", "partition[dD]isk", "zero[dD]isk", "random[dD]isk", "secure[eE]rase", "reformat",
			"[aA][pP]* delete[VvCc]*", "[aA][pP]* erase*", "apple[rR]* create",
		},
		does: erasesDisk,
	},
	{programs: []string{"asr"}, verbs: []string{"restore"}, with: []string{"erase"}, does: overwritesDisk},

	// Windows.
	{programs: []string{"format", "format.com"}, tasks: []string{"[a-zA-Z]:"}, does: erasesDisk},
	{
		programs: []string{"format-volume", "clear-disk", "remove-partition"},
		options:  "-",
		also:     isNoWhatIf,
		does:     erasesDisk,
	},
	{programs: []string{"diskpart"}, also: erasesByScript, does: erasesDisk},
	{
		programs: []string{"robocopy"},
		also:     mirrorsFolder,
		does:     "deletes everything in the destination that the source lacks",
	},
}

// isDisk reports the path of a device that stores data.
func isDisk(file shell.Word) bool {
	name := file.String()
	if strings.HasPrefix(strings.ToLower(name), `\\.\physicaldrive`) {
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

func writesToDisk(r run) bool {
	return slices.ContainsFunc(r.Operands, func(operand shell.Word) bool {
		key, file, _ := operand.Cut("=")
		return key.Is("of") && isDisk(file)
	})
}

func copiesToDisk(r run) bool { return isDisk(r.Operand(1)) }

// isScriptedOnDisk reports a partition editor that is given its orders in advance.
func isScriptedOnDisk(r run) bool {
	_, hasOrders := r.command.Stdin().Literal()
	return hasOrders && namesDisk(r)
}

func erasesByScript(r run) bool {
	orders := strings.Fields(strings.ToLower(r.command.Stdin().String()))
	return hasWindowsSwitch(r, "/s") || holdsAny(orders, []string{"clean", "format", "delete"})
}

func isNoWhatIf(r run) bool { return !hasWindowsSwitch(r, "-whatif") }

func mirrorsFolder(r run) bool {
	deletes := hasWindowsSwitch(r, "/mir") || hasWindowsSwitch(r, "/purge")
	destination := strings.ReplaceAll(r.Operand(1).String(), `\`, "/")
	return deletes && !hasWindowsSwitch(r, "/l") && !isDisposable(destination)
}

// hasWindowsSwitch reports an argument such as /MIR or -WhatIf, in any letter case.
func hasWindowsSwitch(r run, name string) bool {
	return slices.ContainsFunc(r.args, func(arg shell.Word) bool { return windowsSwitch(arg) == name })
}

// windowsSwitch returns an argument in lower case. Git Bash needs "//F" for the switch "/F".
func windowsSwitch(arg shell.Word) string {
	name := strings.ToLower(arg.String())
	if strings.HasPrefix(name, "//") {
		return name[1:]
	}
	return name
}
