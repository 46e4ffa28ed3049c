// Keeps a secret for each name, where `snakehall bot` and every starter look for it.
package main

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A whole class may have copies of this project, so nobody owns this name.
const guestName = "{{NAME}}"

// secretPath returns a path that any disk allows. Its number tells Ana from ana.
func secretPath(name string) (string, error) {
	var number int64
	for _, b := range []byte(name) {
		number = (number*257 + int64(b)) % 1_000_000_007
	}
	letters := regexp.MustCompile(`[^A-Za-z0-9-]`).ReplaceAllString(name, "")
	file := fmt.Sprintf("%.32s_%d.txt", letters, number)
	if folder := os.Getenv("SNAKEHALL_SECRETS_DIR"); folder != "" {
		return filepath.Join(folder, file), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".snakehall", "secrets", file), err
}

// keptSecret returns the name's secret, which is made the first time, and says where it is.
func keptSecret(name string) (secret string) {
	if name == guestName {
		fmt.Println("Anyone may use this name. To keep one for yourself, give it: see README.md.")
		return ""
	}
	path, err := secretPath(name)
	if err == nil {
		secret, err = readOrMake(path)
	}
	if err != nil {
		fmt.Printf("Cannot keep a secret in %s (%v).\n", path, err)
		fmt.Println("Anyone may take this name, unless you give a secret after it.")
		return ""
	}
	fmt.Println("The secret of", name, "is kept in", path)
	return secret
}

func readOrMake(path string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil && !os.IsNotExist(err) {
		return "", err
	}
	if kept := strings.TrimSpace(string(text)); kept != "" {
		return kept, nil
	}
	random := make([]byte, 6)
	if _, err := rand.Read(random); err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	secret := hex.EncodeToString(random)
	return secret, os.WriteFile(path, []byte(secret+"\n"), 0o600)
}
