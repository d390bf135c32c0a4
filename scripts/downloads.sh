# shellcheck shell=bash
# Sourced after common.sh: fetches from the system's Debian mirrors into a folder of the build.
# It needs no root, and leaves the system's packages and their lists alone.

# private_apt FOLDER TYPE ARCHITECTURE ARGUMENT...: runs apt-get in FOLDER as if nothing were
# installed. TYPE is deb or deb-src. Packages land in FOLDER/archives.
private_apt() (
  local folder=$1 type=$2 architecture=$3
  shift 3
  mkdir -p "$folder"/{lists,archives}/partial "$folder/parts" && cd "$folder" || exit
  : >status
  # shellcheck disable=SC2016 # apt-get fills in the fields.
  apt-get indextargets --format "$type"' $(REPO_URI) $(RELEASE) main' 'Origin: Debian' |
    sort -u >sources.list
  [[ -s sources.list ]] || fail "apt knows no Debian mirror; as root, run: apt-get update"
  local apt=(apt-get -q -y -o Dir::State="$folder" -o Dir::State::status="$folder/status"
    -o Dir::Cache="$folder" -o Dir::Etc::SourceList="$folder/sources.list"
    -o Dir::Etc::SourceParts="$folder/parts" -o APT::Sandbox::User="$(id -un)"
    -o APT::Architecture="$architecture" -o APT::Architectures="$architecture")
  { "${apt[@]}" update && "${apt[@]}" "$@"; } </dev/null >&2 || fail "could not download"
)

# unpack_sysroot FOLDER ARCHITECTURE PACKAGE...: unpacks the packages and all that they need.
unpack_sysroot() {
  local sysroot=$1 architecture=$2 package link
  shift 2
  [[ $(cat "$sysroot/packages" 2>/dev/null) == "$*" ]] && return
  rm -rf "$sysroot"
  private_apt "$sysroot/apt" deb "$architecture" install --download-only --no-install-recommends "$@"
  for package in "$sysroot"/apt/archives/*.deb; do dpkg-deb --extract "$package" "$sysroot"; done
  # An absolute link would lead out of the folder.
  while IFS= read -r -d '' link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
  done < <(find "$sysroot" -type l -lname '/*' -print0)
  rm -rf "$sysroot/apt"
  echo "$*" >"$sysroot/packages"
}
