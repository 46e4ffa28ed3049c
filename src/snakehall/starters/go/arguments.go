// Reads the command's arguments. There is nothing here that you need to change.
package main

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
)

const usage = `Usage: go run . [ADDRESS] [NAME] [SECRET]
ADDRESS is a host, host:port, host:port/ROOM, or the URL of a room.`

func readArguments(usualAddress, usualName string) (url, name, secret string) {
	given := os.Args[1:]
	for _, word := range given {
		if word == "--help" || word == "-h" {
			fmt.Println(usage)
			os.Exit(0)
		}
		if strings.HasPrefix(word, "-") {
			log.Fatalf("There is no option %s.\n%s", word, usage)
		}
	}
	all := []string{usualAddress, usualName, os.Getenv("SNAKEHALL_SECRET")}
	if len(given) > 0 && regexp.MustCompile(`[.:/]|^localhost$`).MatchString(given[0]) {
		copy(all, given)
	} else {
		copy(all[1:], given)
	}
	if all[2] == "" {
		all[2] = keptSecret(all[1])
	}
	return websocketURL(all[0]), all[1], all[2]
}

// websocketURL turns any address of a room into the URL of its WebSocket.
func websocketURL(address string) string {
	address = regexp.MustCompile(`/*([?#].*)?$`).ReplaceAllString(address, "")
	scheme, rest, hasScheme := strings.Cut(address, "://")
	if !hasScheme {
		scheme = "ws"
		rest = address
	}
	host, path, _ := strings.Cut(rest, "/")
	if !hasScheme && !regexp.MustCompile(`:\d+$`).MatchString(host) {
		host += ":9001"
	}
	roomPage := regexp.MustCompile(`(^|/)(?:ws|play|watch)/([^/]+)$`)
	switch {
	case roomPage.MatchString(path):
		path = roomPage.ReplaceAllString(path, "${1}ws/$2")
	case path == "":
		path = "ws/{{ROOM}}"
	case !hasScheme && !strings.Contains(path, "/"):
		path = "ws/" + path
	default:
		path += "/ws/{{ROOM}}" // a proxy may serve the hall under a path
	}
	return strings.Replace(scheme, "http", "ws", 1) + "://" + host + "/" + path
}
