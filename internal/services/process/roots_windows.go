//go:build amd64 || arm64

package process

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"github.com/rustgo/rustgo/internal/services/native"
)

var (
	crypt32             = syscall.NewLazyDLL("crypt32.dll")
	getEnhancedKeyUsage = crypt32.NewProc("CertGetEnhancedKeyUsage")
	getProperty         = crypt32.NewProc("CertGetCertificateContextProperty")
)

// rootsFile returns the path of a file with the system's root certificates, for crates that look
// for Linux's. If it cannot make one, they find no roots.
var rootsFile = sync.OnceValue(func() string {
	name := "rustgo-roots-" + strconv.Itoa(os.Getpid()) + "-" + strconv.FormatInt(time.Now().UnixNano(), 36) + ".pem"
	path, err := filepath.Abs(filepath.Join(os.TempDir(), name))
	if err != nil || publish(path, systemRoots()) != nil {
		return os.DevNull
	}
	return filepath.ToSlash(path)
})

// publish makes a file that nobody can change or move, and that goes when this process does.
func publish(path string, content []byte) error {
	const temporary, deleteOnClose = 0x100, 0x0400_0000
	name, err := syscall.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	handle, err := syscall.CreateFile(name, syscall.GENERIC_WRITE, syscall.FILE_SHARE_READ, nil, syscall.CREATE_NEW, temporary|deleteOnClose, 0)
	if err != nil {
		return err
	}
	if _, err = syscall.Write(handle, content); err != nil {
		syscall.CloseHandle(handle)
	}
	return err
}

func systemRoots() []byte {
	open := func(name string) (syscall.Handle, error) {
		text, _ := syscall.UTF16PtrFromString(name)
		return syscall.CertOpenSystemStore(0, text)
	}
	roots, err := open("ROOT")
	if err != nil {
		return nil
	}
	defer syscall.CertCloseStore(roots, 0)
	disallowed, err := open("Disallowed")
	if err != nil {
		return nil
	}
	defer syscall.CertCloseStore(disallowed, 0)
	return encodeRoots(roots, disallowed)
}

// encodeRoots returns, as PEM, the roots that may vouch for a server and that Windows does not distrust.
func encodeRoots(roots, disallowed syscall.Handle) (pem []byte) {
	refused := map[string]bool{}
	eachCertificate(disallowed, func(_ *syscall.CertContext, der []byte) { refused[string(der)] = true })
	eachCertificate(roots, func(c *syscall.CertContext, der []byte) {
		if refused[string(der)] || !vouchesForServers(c) || isBanned(c) || isRetired(propertiesOf(c), time.Now()) {
			return
		}
		const bytesInLine = 48
		pem = append(pem, "-----BEGIN CERTIFICATE-----\n"...)
		for ; len(der) > 0; der = der[min(len(der), bytesInLine):] {
			pem = append(base64.StdEncoding.AppendEncode(pem, der[:min(len(der), bytesInLine)]), '\n')
		}
		pem = append(pem, "-----END CERTIFICATE-----\n"...)
	})
	return pem
}

func eachCertificate(store syscall.Handle, visit func(c *syscall.CertContext, der []byte)) {
	// Each step frees the certificate before it.
	for c, _ := syscall.CertEnumCertificatesInStore(store, nil); c != nil; c, _ = syscall.CertEnumCertificatesInStore(store, c) {
		visit(c, unsafe.Slice(c.EncodedCert, c.Length))
	}
}

// vouchesForServers is false for a root that Windows keeps only for other uses, such as signing code.
func vouchesForServers(c *syscall.CertContext) bool {
	const anyUse, forServers = syscall.Errno(0x80092004), "1.3.6.1.5.5.7.3.1\x00" // the first is CRYPT_E_NOT_FOUND
	var size uint32
	if err := native.Bool(getEnhancedKeyUsage, uintptr(unsafe.Pointer(c)), 0, 0, uintptr(unsafe.Pointer(&size))); err != nil {
		return err == anyUse
	}
	memory := make([]uint64, size/8+2)
	ok, _, err := getEnhancedKeyUsage.Call(uintptr(unsafe.Pointer(c)), 0, uintptr(unsafe.Pointer(&memory[0])), uintptr(unsafe.Pointer(&size)))
	uses := (*syscall.CertEnhKeyUsage)(unsafe.Pointer(&memory[0]))
	if uint32(ok) == 0 || uses.Length == 0 {
		return err == anyUse
	}
	for _, use := range unsafe.Slice(uses.UsageIdentifiers, uses.Length) {
		same := 0
		for same < len(forServers) && *(*byte)(unsafe.Add(unsafe.Pointer(use), same)) == forServers[same] {
			same++
		}
		if same == len(forServers) {
			return true
		}
	}
	return false
}

// isBanned asks Windows, since its updates ban certificates by their digests, in no store.
func isBanned(c *syscall.CertContext) bool {
	const offline, explicitDistrust = 0x4, 0x0400_0000
	wishes := syscall.CertChainPara{Size: uint32(unsafe.Sizeof(syscall.CertChainPara{}))}
	var chain *syscall.CertChainContext
	if syscall.CertGetCertificateChain(0, c, nil, 0, &wishes, offline, 0, &chain) != nil {
		return true
	}
	defer syscall.CertFreeCertificateChain(chain)
	return chain.TrustStatus.ErrorStatus&(explicitDistrust|syscall.CERT_TRUST_IS_REVOKED) != 0
}

// The properties with which Windows retires a root that stays in its store: from when, and for which uses.
const (
	disabledAt, disabledUses   = 104, 122
	notBeforeAt, notBeforeUses = 126, 127
)

// isRetired also holds for a root that is trusted only for what it signed before some date, since a
// file of roots cannot say that.
func isRetired(property func(id uintptr) []byte, now time.Time) bool {
	forServers := []byte{6, 8, 0x2b, 6, 1, 5, 5, 7, 3, 1} // in DER
	for _, ids := range [...][2]uintptr{{disabledAt, disabledUses}, {notBeforeAt, notBeforeUses}} {
		at, uses := property(ids[0]), property(ids[1])
		if len(at) == 8 {
			const ticksInSecond, secondsBeforeUnix = 10_000_000, 11_644_473_600
			if int64(binary.LittleEndian.Uint64(at)/ticksInSecond)-secondsBeforeUnix > now.Unix() {
				continue
			}
		}
		if at != nil && uses == nil || bytes.Contains(uses, forServers) {
			return true
		}
	}
	return false
}

// propertiesOf returns a function that gives nil for a property that is not set.
func propertiesOf(c *syscall.CertContext) func(id uintptr) []byte {
	return func(id uintptr) []byte {
		var size uint32
		if native.Bool(getProperty, uintptr(unsafe.Pointer(c)), id, 0, uintptr(unsafe.Pointer(&size))) != nil {
			return nil
		}
		value := make([]byte, size+1)
		if native.Bool(getProperty, uintptr(unsafe.Pointer(c)), id, uintptr(unsafe.Pointer(&value[0])), uintptr(unsafe.Pointer(&size))) != nil {
			return nil
		}
		return value[:size]
	}
}
